// The spatial following model with theta and phi in a plane, and the users
// integrated out. phi2 is the second coordinate. perch turns every draw afterwards.
//
// perch: family = plane
data {
  #include include/sample.stan
  #include include/force_data.stan
  #include include/plane_data.stan
}
transformed data {
  #include include/plane_constants.stan
}
parameters {
  #include include/parameters.stan
  vector[n_accounts] slope2;
  real<lower=0.1> sigma_alpha;
  // The accounts' mean and covariance, before the turn.
  vector[2] phi_centre;
  cov_matrix[2] phi_spread;
}
transformed parameters {
  vector[n_accounts] phi = slope / (2 * gamma);
  vector[n_accounts] phi2 = slope2 / (2 * gamma);
  vector[n_accounts] alpha = intercept - mu_beta + gamma * (square(phi) + square(phi2));
  jacobian += -2 * n_accounts * log(2 * gamma);
  #include include/plane_likelihood.stan
}
model {
  alpha ~ normal(0, sigma_alpha);

  // The accounts are bivariate normal, with the published floor of 0.1 on their sd in
  // every direction.
  phi_spread ~ wishart(3, 5 * identity_matrix(2));
  real variance1 = phi_spread[1, 1] + 0.01;
  real variance2 = phi_spread[2, 2] + 0.01;
  real lean = phi_spread[1, 2] / variance1;
  phi ~ normal(phi_centre[1], sqrt(variance1));
  phi2 ~ normal(phi_centre[2] + lean * (phi - phi_centre[1]), sqrt(variance2 - lean * phi_spread[1, 2]));

  // Nothing above changes when the plane turns. So a prior on the angle by which it
  // has turned holds it on the grid, and leaves the posterior of all distances alone.
  real along = dot_product(weighted_reference, slope) + dot_product(weighted_reference2, slope2);
  real across = dot_product(weighted_reference, slope2) - dot_product(weighted_reference2, slope);
  target += normal_lupdf(atan2(across, along) | 0, 0.01);

  target += log_lik;
  #include include/force.stan
}
