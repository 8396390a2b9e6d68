// From the frame to the model's own parameters.
vector[n_users] theta = frame_shift + exp(frame_log_stretch) * frame_theta;
vector[n_accounts] slope = frame_tilt + exp(-frame_log_stretch) * frame_slope;
vector[n_accounts] intercept = frame_level + frame_intercept - frame_shift * exp(-frame_log_stretch) * frame_slope;
jacobian += (n_users - n_accounts) * frame_log_stretch;

// The pins hold three means near 0, and the sd of frame_theta near 1, about as tightly as
// the data would. Whatever the model's parameters, the level, tilt, shift and stretch move
// these four with a Jacobian of 1. So the pins integrate out, and leave the posterior alone.
real log_pin;
{
  real frame_mean = sum(frame_theta) / n_users;
  real frame_log_sd = log(dot_self(frame_theta - frame_mean) / n_users) / 2;
  log_pin = -n_follows * (square(frame_mean) + square(frame_log_sd)) / 2
      - (square(sum(frame_intercept)) + square(sum(frame_slope))) / (2 * sum(inv(followers)));
}
