// The built-in model counts, with nothing done for speed.
//
// perch: family = counts
data {
  int n_users;
  int n_accounts;
  array[n_accounts, n_users] int counts;
}
parameters {
  vector[n_accounts] alpha;
  vector[n_accounts] phi;
  vector[n_users] theta;
  vector[n_users] beta;
  real<lower=0> gamma;
  real mu_beta;
  real<lower=0.1> sigma_beta;
  real<lower=0.1> sigma_alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
  real<lower=0> dispersion;
}
model {
  alpha ~ normal(0, sigma_alpha);
  phi ~ normal(mu_phi, sigma_phi);
  theta ~ std_normal();
  beta ~ normal(mu_beta, sigma_beta);
  dispersion ~ lognormal(0, 2);
  for (j in 1 : n_accounts) {
    counts[j] ~ neg_binomial_2_log(alpha[j] + beta - gamma * square(theta - phi[j]), dispersion);
  }
}
