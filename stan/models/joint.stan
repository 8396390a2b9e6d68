// Barberá's (2015) spatial following model, with every user a parameter.
data {
  #include include/sample.stan
  #include include/force_data.stan
  array[n_accounts, n_users] int<lower=0, upper=1> follows;
}
parameters {
  #include include/parameters.stan
  real<lower=0.1> sigma_alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
  vector[n_users] theta;
  // beta - mu_beta, so that the likelihood does not tie mu_beta to every user.
  vector[n_users] interest;
}
transformed parameters {
  #include include/accounts.stan
}
model {
  alpha ~ normal(0, sigma_alpha);
  phi ~ normal(mu_phi, sigma_phi);
  theta ~ std_normal();
  interest ~ normal(0, sigma_beta);
  for (j in 1 : n_accounts) {
    follows[j] ~ bernoulli_logit(alpha[j] + mu_beta + interest - gamma * square(theta - phi[j]));
  }
  #include include/force.stan
}
