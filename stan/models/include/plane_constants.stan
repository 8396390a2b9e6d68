// What plane_likelihood.stan needs of the grid, worked out once.
vector[n_follows] one_per_follow = rep_vector(1, n_follows);
int quarter = (n_accounts + 3) %/% 4;
matrix[3, n_theta] theta_line = append_row(rep_row_vector(1, n_theta), theta_position);
#include include/profile_constants.stan

vector[n_accounts] weighted_reference = followers .* reference_phi;
vector[n_accounts] weighted_reference2 = followers .* reference_phi2;

array[n_side, n_side * n_degrees] int table_position;
for (y in 1 : n_side) {
  for (d in 1 : n_degrees) {
    for (x in 1 : n_side) {
      table_position[y, (d - 1) * n_side + x] = ((y - 1) * n_side + x - 1) * n_degrees + d;
    }
  }
}

// A cell is measured from the middle of its run.
matrix[n_side, n_cells] cell_weight_by_column = cell_weight';
vector[2 * n_groups] run_middle;
vector[n_cells] cell_offset;
real log_lik_constant = -1.5 * n_users * log(2 * pi());
for (r in 1 : 2 * n_groups) {
  int c1 = run_first_cell[r], c2 = run_first_cell[r + 1] - 1, g = (r + 1) %/% 2;
  run_middle[r] = mean(cell_coordinate[c1 : c2]);
  cell_offset[c1 : c2] = cell_coordinate[c1 : c2] - run_middle[r];
  log_lik_constant += (group_first_user[g + 1] - group_first_user[g])
      * (log_tilt_unit[group_degree[g]] / 2 + log(cell_offset[c1 + 1] - cell_offset[c1]));
}
