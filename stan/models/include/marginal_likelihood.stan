// log_lik: the likelihood with each user's theta ~ normal(0, 1) and
// beta ~ normal(mu_beta, sigma_beta) integrated out. A user of degree k who
// follows the accounts F has the log likelihood
//
//   sum(intercept[F]) + theta * sum(slope[F]) + k * (reach - log(total)) - A,
//
// where total = sum(exp(intercept + slope * theta)), share is each account's
// part of it, and A = sum(log1p(share * exp(reach))).
//
// Every operation here has a struct-of-arrays form, which is several times
// faster. One that lacks it slows them all: see stanc --O1 --debug-mem-patterns.
real log_lik = log_lik_constant - n_users * log(sigma_beta);
{
  // Accounts of no weight fill the list up to a multiple of four.
  matrix[4 * quarter, 2] line = rep_matrix(0, 4 * quarter, 2);
  line[ : , 1] = rep_vector(-200, 4 * quarter);
  line[1 : n_accounts, 1] = intercept;
  line[1 : n_accounts, 2] = slope;
  #include include/profile.stan

  // Integrate over theta. A group's mean slope_sum gives its cells weights that
  // sum to one, and each user tilts them by too little to overflow.
  vector[n_degrees * n_theta] profiles = to_vector(log_profile);
  vector[n_cells] cell = profiles[cell_position];
  vector[n_users] slope_sum = csr_matrix_times_vector(n_users, n_accounts, one_per_follow, followed,
                                                      first_follow, slope);
  log_lik += dot_product(followers, intercept) + dot_product(middle_theta, slope);
  for (g in 1 : n_groups) {
    int c1 = group_first_cell[g], c2 = group_first_cell[g + 1] - 1;
    int i1 = group_first_user[g], i2 = group_first_user[g + 1] - 1;
    real middle = sum(slope_sum[i1 : i2]) / (i2 - i1 + 1);
    vector[c2 - c1 + 1] log_weight = cell[c1 : c2] + middle * cell_offset[c1 : c2];
    real log_mass = log_sum_exp(log_weight);
    log_lik += (i2 - i1 + 1) * log_mass;
    if (i2 > i1) {
      matrix[i2 - i1 + 1, c2 - c1 + 1] user_tilt = exp((slope_sum[i1 : i2] - middle) * cell_offset[c1 : c2]');
      log_lik += sum(log(user_tilt * exp(log_weight - log_mass)));
    }
  }
}
