// For retweets and shared links: how often user i picks account j is negative
// binomial, with the log mean alpha[j] + beta[i] - gamma * (theta[i] - phi[j])^2
// and the variance mean + mean^2 / dispersion.
//
// perch: family = counts
data {
  #include include/sample.stan
  #include include/force_data.stan
  matrix<lower=0>[n_accounts, n_users] counts;
  // The counts above 0 that occur, and how often each does.
  int<lower=1> n_count_values;
  vector[n_count_values] count_value;
  vector[n_count_values] count_frequency;
}
transformed data {
  vector[n_accounts * n_users] all_counts = to_vector(counts);
}
parameters {
  #include include/parameters.stan
  real<lower=0.1> sigma_alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
  real<lower=0> dispersion;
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
  dispersion ~ lognormal(0, 2);
  theta ~ std_normal();
  interest ~ normal(0, sigma_beta);

  // This is counts ~ neg_binomial_2_log(...), with x = log(mean / dispersion) from
  // one matrix product, and one lgamma for each value in place of each cell.
  matrix[n_accounts, 3] account_terms = rep_matrix(1, n_accounts, 3);
  account_terms[ : , 1] = intercept - log(dispersion);
  account_terms[ : , 2] = slope;
  matrix[3, n_users] user_terms = rep_matrix(1, 3, n_users);
  user_terms[2] = theta';
  user_terms[3] = (interest - gamma * square(theta))';
  vector[n_accounts * n_users] x = to_vector(account_terms * user_terms);
  // In two steps, lest the compiler make it log1p_exp, which is not vectorised.
  vector[n_accounts * n_users] one_plus_odds = 1 + exp(x);
  vector[n_accounts * n_users] softplus = log(one_plus_odds);
  target += dot_product(all_counts, x) - dot_product(all_counts, softplus) - dispersion * sum(softplus);
  target += dot_product(count_frequency, lgamma(count_value + dispersion)) - n_follows * lgamma(dispersion);
  #include include/force.stan
}
