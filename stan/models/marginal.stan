// Barberá's (2015) spatial following model, with the users integrated out. The
// posterior of everything else is the published one.
data {
  #include include/sample.stan
  #include include/force_data.stan
  #include include/marginal_data.stan
}
transformed data {
  #include include/marginal_constants.stan
}
parameters {
  #include include/parameters.stan
  real<lower=0.1> sigma_alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
}
transformed parameters {
  #include include/accounts.stan
  #include include/marginal_likelihood.stan
}
model {
  alpha ~ normal(0, sigma_alpha);
  phi ~ normal(mu_phi, sigma_phi);
  target += log_lik;
  #include include/force.stan
}
