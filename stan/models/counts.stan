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
  row_vector[n_users] user_total = rep_row_vector(1, n_accounts) * counts;
}
parameters {
  #include include/frame_parameters.stan
  real<lower=0> gamma;
  real mu_beta;
  real<lower=0.1> sigma_beta;
  real<lower=0.1> sigma_alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
  real<lower=0> dispersion;
}
transformed parameters {
  #include include/frame.stan
  #include include/accounts.stan
  // beta - mu_beta.
  vector[n_users] interest;
  real log_lik;
  {
    // The log mean is line[j, i] + own[i], which makes user i's means sum to exp(frame_reach[i]).
    matrix[n_accounts, 2] account_terms = rep_matrix(1, n_accounts, 2);
    account_terms[ : , 1] = frame_intercept;
    account_terms[ : , 2] = frame_slope;
    matrix[2, n_users] user_terms = rep_matrix(1, 2, n_users);
    user_terms[2] = frame_theta';
    matrix[n_accounts, n_users] line = account_terms * user_terms;
    matrix[n_accounts, n_users] weight = exp(line);
    vector[n_users] own = frame_reach - log(rep_row_vector(1, n_accounts) * weight)';
    interest = own - frame_level - frame_tilt * theta + gamma * square(theta);

    // This is counts ~ neg_binomial_2_log(...), with one lgamma for each value in
    // place of each cell. The odds are mean / dispersion.
    vector[n_users] own_log_odds = own - log(dispersion);
    vector[n_accounts * n_users] one_plus_odds = 1 + to_vector(diag_post_multiply(weight, exp(own_log_odds)));
    vector[n_accounts * n_users] softplus = log(one_plus_odds);
    log_lik = dot_product(all_counts, to_vector(line)) + dot_product(user_total, own_log_odds)
        - dot_product(all_counts, softplus) - dispersion * sum(softplus)
        + dot_product(count_frequency, lgamma(count_value + dispersion)) - n_follows * lgamma(dispersion);
  }
}
model {
  alpha ~ normal(0, sigma_alpha);
  phi ~ normal(mu_phi, sigma_phi);
  dispersion ~ lognormal(0, 2);
  theta ~ std_normal();
  interest ~ normal(0, sigma_beta);
  target += log_lik + log_pin;
  #include include/force.stan
}
