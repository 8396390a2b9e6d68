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
  matrix[4 * quarter, n_theta] odds = exp(line * theta_line);
  row_vector[n_theta] total = rep_row_vector(1, 4 * quarter) * odds;
  row_vector[n_theta] log_total = log(total);
  matrix[4 * quarter, n_theta] share = diag_post_multiply(odds, inv(total));

  // A at the knots. Four accounts' factors multiply out to a quartic in
  // exp(reach), which takes one logarithm in place of four.
  matrix[n_knots, n_theta] A;
  {
    matrix[2 * quarter, n_theta] upper_half = share[1 : 2 * quarter];
    matrix[2 * quarter, n_theta] lower_half = share[2 * quarter + 1 : 4 * quarter];
    matrix[2 * quarter, n_theta] sums = upper_half + lower_half;
    matrix[2 * quarter, n_theta] products = upper_half .* lower_half;
    matrix[quarter, n_theta] s1 = sums[1 : quarter];
    matrix[quarter, n_theta] s2 = sums[quarter + 1 : 2 * quarter];
    matrix[quarter, n_theta] p1 = products[1 : quarter];
    matrix[quarter, n_theta] p2 = products[quarter + 1 : 2 * quarter];
    matrix[quarter * n_theta, 5] quartic = rep_matrix(1, quarter * n_theta, 5);
    quartic[ : , 2] = to_vector(s1 + s2);
    quartic[ : , 3] = to_vector(s1 .* s2 + p1 + p2);
    quartic[ : , 4] = to_vector(s1 .* p2 + s2 .* p1);
    quartic[ : , 5] = to_vector(p1 .* p2);
    for (t in 1 : n_theta) {
      matrix[quarter, n_knots] logs = log(quartic[(t - 1) * quarter + 1 : t * quarter] * knot_power);
      A[ : , t] = (rep_row_vector(1, quarter) * logs)';
    }
  }
  matrix[n_knots, n_theta] flat_A = log(A ./ knot_divisor);

  // Integrate over reach. Its prior is normal(mean_reach, sigma_beta), whose
  // square is expanded to make one matrix product of it.
  row_vector[n_theta] mean_reach = log_total - gamma * square(theta_node);
  real precision = inv_square(sigma_beta);
  matrix[3, n_theta] prior_line = rep_matrix(1, 3, n_theta);
  prior_line[2] = precision * mean_reach;
  prior_line[3] = rep_row_vector(-precision / 2, n_theta);
  row_vector[n_theta] prior_rest = -(precision * square(mean_reach) + square(theta_node)) / 2;

  matrix[n_degrees, n_theta] log_profile;
  for (b in 1 : n_bands) {
    int d1 = band_first_degree[b], d2 = band_first_degree[b + 1] - 1;
    int r1 = band_first_reach[b], r2 = band_first_reach[b + 1] - 1;
    matrix[r2 - r1 + 1, n_theta] log_term = reach_line[r1 : r2] * prior_line
        - diag_pre_multiply(log1p_exp(reach_node[r1 : r2]), exp(interpolation[r1 : r2] * flat_A));
    row_vector[n_theta] top;
    for (t in 1 : n_theta) {
      top[t : t] = rep_row_vector(log_sum_exp(log_term[ : , t]), 1);
    }
    matrix[2, n_theta] rest;
    rest[1] = top + prior_rest;
    rest[2] = log_total;
    log_profile[d1 : d2] = log(tilt[d1 : d2, r1 : r2] * exp(log_term - rep_matrix(top, r2 - r1 + 1)))
        + degree_line[d1 : d2] * rest;
  }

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
