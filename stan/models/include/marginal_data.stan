// The grid on which users are integrated out. perch sizes it from the data.
// A user's reach is the log of their total odds of following, and their degree
// is the number of accounts they follow.
int<lower=1> n_theta;
row_vector[n_theta] theta_node;

#include include/profile_data.stan

// A group is a run of users of one degree who share evenly spaced theta nodes,
// its cells.
int<lower=1> n_groups;
array[n_groups] int<lower=1, upper=n_degrees> group_degree;
array[n_groups + 1] int group_first_user;
array[n_groups + 1] int group_first_cell;
int<lower=1> n_cells;
array[n_cells] int<lower=1, upper=n_theta> cell_theta;
