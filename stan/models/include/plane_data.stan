// The grid on which users are integrated out of the plane. perch sizes it from the
// data, with the accounts at these positions.
vector[n_accounts] reference_phi;
vector[n_accounts] reference_phi2;

// What users of one degree share is computed on a square table of nodes, with the
// first axis running fastest. theta_node is a node's distance from zero.
int<lower=1> n_side;
int<lower=1> n_theta;
matrix[2, n_theta] theta_position;
row_vector[n_theta] theta_node;

#include include/profile_data.stan

// A group is a run of users of one degree who share evenly spaced cells along each
// axis. Group g's runs of cells are numbers 2g - 1 and 2g. cell_weight interpolates
// the table to a cell, along that cell's axis.
int<lower=1> n_groups;
array[n_groups] int<lower=1, upper=n_degrees> group_degree;
array[n_groups + 1] int group_first_user;
array[2 * n_groups + 1] int run_first_cell;
int<lower=1> n_cells;
vector[n_cells] cell_coordinate;
matrix[n_cells, n_side] cell_weight;
