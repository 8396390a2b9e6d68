// What profile.stan needs of the grid, worked out once.
matrix[n_degrees, 2] degree_line = append_col(rep_vector(1, n_degrees), -degree);

matrix[5, n_knots] knot_power;
for (p in 0 : 4) {
  knot_power[p + 1] = exp(p * knot);
}
// The interpolated function is log(A / log1p_exp(reach)), which is nearly flat.
matrix[n_knots, n_theta] knot_divisor = rep_matrix(log1p_exp(knot'), n_theta);

// Within a band, exp(degree * reach) is split so that neither factor overflows:
// the band's middle degree goes in reach_line, and the remainder in tilt.
matrix[n_reach, 3] reach_line;
matrix[n_degrees, n_reach] tilt;
vector[n_degrees] log_tilt_unit;
for (b in 1 : n_bands) {
  int d1 = band_first_degree[b], d2 = band_first_degree[b + 1] - 1;
  int r1 = band_first_reach[b], r2 = band_first_reach[b + 1] - 1;
  vector[r2 - r1 + 1] reach = reach_node[r1 : r2];
  real middle = (degree[d1] + degree[d2]) / 2;
  reach_line[r1 : r2] = append_col(middle * reach, append_col(reach, square(reach)));
  tilt[d1 : d2, r1 : r2] = exp((degree[d1 : d2] - middle) * (reach - mean(reach))');
  log_tilt_unit[d1 : d2] = (degree[d1 : d2] - middle) * mean(reach) + log(reach[2] - reach[1]);
}
