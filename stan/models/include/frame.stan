// From the raw frame to the model's.
vector[n_users] theta = frame_shift + exp(frame_log_stretch) * raw_theta;
vector[n_accounts] slope = frame_tilt + exp(-frame_log_stretch) * raw_slope;
vector[n_accounts] intercept = frame_level + raw_intercept - frame_shift * exp(-frame_log_stretch) * raw_slope;
jacobian += (n_users - n_accounts) * frame_log_stretch;

// The pins hold three raw means near 0, and the sd of raw_theta near 1, about as tightly
// as the data would. Whatever the model's parameters, the frame's four move these four
// with a Jacobian of 1. So the pins integrate out, and leave the posterior alone.
real log_pin;
{
  real raw_mean = sum(raw_theta) / n_users;
  real raw_log_sd = log(dot_self(raw_theta - raw_mean) / n_users) / 2;
  log_pin = -n_follows * (square(raw_mean) + square(raw_log_sd)) / 2
      - (square(sum(raw_intercept)) + square(sum(raw_slope))) / (2 * sum(inv(followers)));
}
