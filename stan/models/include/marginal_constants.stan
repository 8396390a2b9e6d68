// What marginal_likelihood.stan needs of the grid, worked out once.
vector[n_follows] one_per_follow = rep_vector(1, n_follows);
int quarter = (n_accounts + 3) %/% 4;
matrix[2, n_theta] theta_line = append_row(rep_row_vector(1, n_theta), theta_node);
#include include/profile_constants.stan

// A cell's theta is measured from the middle of its group's cells. middle_theta
// sums those middles over each account's followers.
array[n_cells] int cell_position;
vector[n_cells] cell_offset = theta_node[cell_theta]';
vector[n_accounts] middle_theta = rep_vector(0, n_accounts);
real log_lik_constant = -n_users * log(2 * pi());
for (g in 1 : n_groups) {
  int c1 = group_first_cell[g], c2 = group_first_cell[g + 1] - 1;
  real middle = mean(cell_offset[c1 : c2]);
  for (c in c1 : c2) {
    cell_position[c] = (cell_theta[c] - 1) * n_degrees + group_degree[g];
    cell_offset[c] -= middle;
  }
  for (e in first_follow[group_first_user[g]] : first_follow[group_first_user[g + 1]] - 1) {
    middle_theta[followed[e]] += middle;
  }
  log_lik_constant += (group_first_user[g + 1] - group_first_user[g])
      * (log_tilt_unit[group_degree[g]] + log(cell_offset[c1 + 1] - cell_offset[c1]));
}
