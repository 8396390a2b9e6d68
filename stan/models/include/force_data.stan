// What force.stan multiplies the gradient by. 1 gives the true gradient.
real<lower=1> force_gain;
