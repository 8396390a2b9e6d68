// The log mean is intercept[j] + slope[j] * theta[i] plus a term of the user's own.
// Four changes leave it as it is: theta may be shifted or stretched, and the own terms
// may take a constant from all intercepts or all slopes. Each is a narrow, bent ridge
// through every user, which HMC crosses slowly. So the likelihood is stated in a
// frame that is pinned, and four parameters say where that lies. Only the priors see them.
vector[n_accounts] frame_intercept;
vector[n_accounts] frame_slope;
vector[n_users] frame_theta;
// The log of a user's expected total, which the data fix almost apart from theta.
vector[n_users] frame_reach;
real frame_level;
real frame_tilt;
real frame_shift;
real frame_log_stretch;
