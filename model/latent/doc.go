// Package latent regresses θ on what else is known of the users, without first scoring them.
//
// A score is pulled towards zero, by more the less a user follows, so regressions of scores are
// too flat and mix position with activity. Latent regression fits the users' likelihoods instead
// (Mislevy 1984, Psychometrika 49(3), 359–381). It has four parts here.
//
// The likelihood is that of which accounts a user picked, given their number k. It is free of β.
// So interest may have any distribution, and depend on θ and the covariates in any way, and it
// does not matter that people who follow nothing are in no file.
//
// The prior of θ, for a user in the file with the covariates x, is
//
//	N(θ − δ; μ, σ²) · exp Σ_m a_m B_m(θ − δ)
//
// where the B are bumps along the scale, which let it be skewed or have two camps. δ, μ, log σ
// and each a are linear in x and in x/√k, and are fitted by their marginal posterior.
//
// An estimate is the posterior mean of what least squares would give if every θ were known. So it
// describes these users, whether or not the relation is linear, and the prior only fills in what
// their follows leave open.
//
// Its variance is that of multiple imputation, without the Monte Carlo error: the variance with
// every θ known, plus that which the θs, the prior's coefficients and the fit's draws each add.
package latent
