// The sum over accounts is computed at a few knots in reach, and interpolated.
int<lower=1> n_knots;
row_vector[n_knots] knot;
int<lower=1> n_reach;
vector[n_reach] reach_node;
matrix[n_reach, n_knots] interpolation;

// A band is a run of degrees that share evenly spaced reach nodes.
int<lower=1> n_degrees;
vector[n_degrees] degree;
int<lower=1> n_bands;
array[n_bands + 1] int band_first_degree;
array[n_bands + 1] int band_first_reach;
