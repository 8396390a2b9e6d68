// The log odds of a follow are a line in theta for each account,
//
//   intercept[j] + slope[j] * theta + (beta - mu_beta - gamma * theta^2),
//
// so given the users the likelihood is a logistic regression in these two. Their
// posterior is nearly normal even where that of alpha and phi is a curved ridge.
vector[n_accounts] intercept;
vector[n_accounts] slope;
real<lower=0> gamma;
real mu_beta;
real<lower=0.1> sigma_beta;
