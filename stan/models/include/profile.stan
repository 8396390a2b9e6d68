// log_profile: for each degree and each node of theta, the log of the priors times
// the terms that all users of that degree share, integrated over reach. It takes
// each account's log odds at the nodes from line * theta_line, and of theta_node
// it needs only the square.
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
