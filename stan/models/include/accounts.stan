// The published parameters, on which the priors are stated.
vector[n_accounts] phi = slope / (2 * gamma);
vector[n_accounts] alpha = intercept - mu_beta + gamma * square(phi);
jacobian += -n_accounts * log(2 * gamma);
