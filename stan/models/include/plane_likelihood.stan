// log_lik: the likelihood with each user's theta ~ normal(0, 1) on both axes and
// beta ~ normal(mu_beta, sigma_beta) integrated out. It is that of
// marginal_likelihood.stan, with two slopes to an account.
real log_lik = log_lik_constant - n_users * log(sigma_beta) + dot_product(followers, intercept);
{
  // Accounts of no weight fill the list up to a multiple of four.
  matrix[4 * quarter, 3] line = rep_matrix(0, 4 * quarter, 3);
  line[ : , 1] = rep_vector(-200, 4 * quarter);
  line[1 : n_accounts, 1] = intercept;
  line[1 : n_accounts, 2] = slope;
  line[1 : n_accounts, 3] = slope2;
  #include include/profile.stan

  // Stack the degrees' square tables. to_matrix has no struct-of-arrays form, and
  // in that form to_vector misreads a transpose.
  vector[n_degrees * n_theta] profiles = to_vector(log_profile);
  matrix[n_side * n_degrees, n_side] tables;
  for (y in 1 : n_side) {
    tables[ : , y] = profiles[table_position[y]];
  }

  // Integrate over theta. A group's mean slope sums give its cells weights that sum to
  // one. A user's tilt of them is a factor for each axis, so it takes an exponential
  // for each row and column of cells, and not for each cell.
  vector[n_users] sum1 = csr_matrix_times_vector(n_users, n_accounts, one_per_follow, followed, first_follow, slope);
  vector[n_users] sum2 = csr_matrix_times_vector(n_users, n_accounts, one_per_follow, followed, first_follow, slope2);
  for (g in 1 : n_groups) {
    int x1 = run_first_cell[2 * g - 1], y1 = run_first_cell[2 * g];
    int x2 = y1 - 1, y2 = run_first_cell[2 * g + 1] - 1;
    int i1 = group_first_user[g], i2 = group_first_user[g + 1] - 1;
    int rows = x2 - x1 + 1, cols = y2 - y1 + 1, users = i2 - i1 + 1, last = group_degree[g] * n_side;
    real middle1 = sum(sum1[i1 : i2]) / users;
    real middle2 = sum(sum2[i1 : i2]) / users;
    vector[rows] by_row = rep_vector(middle1, rows) .* cell_offset[x1 : x2];
    row_vector[cols] by_col = rep_row_vector(middle2, cols) .* cell_offset[y1 : y2]';
    matrix[rows, cols] log_weight = cell_weight[x1 : x2] * tables[last - n_side + 1 : last]
        * cell_weight_by_column[ : , y1 : y2] + rep_matrix(by_row, cols) + rep_matrix(by_col, rows);
    real log_mass = log_sum_exp(log_weight);
    log_lik += users * (log_mass + middle1 * run_middle[2 * g - 1] + middle2 * run_middle[2 * g]);
    if (users > 1) {
      matrix[users, rows] tilt1 = exp((sum1[i1 : i2] - middle1) * cell_offset[x1 : x2]');
      matrix[users, cols] tilt2 = exp((sum2[i1 : i2] - middle2) * cell_offset[y1 : y2]');
      log_lik += sum(log(((tilt1 * exp(log_weight - log_mass)) .* tilt2) * rep_vector(1, cols)));
    }
  }
}
