// The spatial following model in the paper's notation, one cell at a time. It
// shows the plainest program that perch can run, and is the benchmarks' baseline.
data {
  int<lower=1> J; // users
  int<lower=1> K; // accounts
  int<lower=1> N; // cells, J * K
  array[N] int<lower=1, upper=J> jj;
  array[N] int<lower=1, upper=K> kk;
  array[N] int<lower=0, upper=1> y;
}
parameters {
  vector[J] theta;
  vector[J] beta;
  real mu_beta;
  real<lower=0.1> sigma_beta;

  vector[K] phi;
  vector[K] alpha;
  real mu_phi;
  real<lower=0.1> sigma_phi;
  real<lower=0.1> sigma_alpha;

  real gamma;
}
model {
  theta ~ std_normal();
  beta ~ normal(mu_beta, sigma_beta);
  phi ~ normal(mu_phi, sigma_phi);
  alpha ~ normal(0, sigma_alpha);
  for (cell in 1 : N) {
    real gap = theta[jj[cell]] - phi[kk[cell]];
    y[cell] ~ bernoulli_logit(alpha[kk[cell]] + beta[jj[cell]] - gamma * square(gap));
  }
}
