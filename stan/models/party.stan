// The marginal model with phi pooled around a mean for each party, which steadies
// accounts with few followers. Accounts with no party are pooled as one more.
data {
  #include include/sample.stan
  #include include/force_data.stan
  #include include/marginal_data.stan
  int<lower=1> n_party;
  array[n_accounts] int<lower=1, upper=n_party> party;
}
transformed data {
  #include include/marginal_constants.stan
}
parameters {
  #include include/parameters.stan
  real<lower=0.1> sigma_alpha;
  vector[n_party] party_mean;
  vector<lower=0.1>[n_party] party_sd;
}
transformed parameters {
  #include include/accounts.stan
  #include include/marginal_likelihood.stan
}
model {
  alpha ~ normal(0, sigma_alpha);
  // A party may have one account, so these two priors must be proper.
  party_mean ~ normal(0, 2);
  party_sd ~ lognormal(log(0.5), 0.5);
  phi ~ normal(party_mean[party], party_sd[party]);
  target += log_lik;
  #include include/force.stan
}
