// Package mh is stage two: it scores every user against a stage-one fit.
//
// A user's posterior is the average, over stage-one draws, of the posterior
// given each draw. Three methods estimate it: Metropolis-Hastings with a fitted
// proposal, quadrature, and the published random walk.
//
// A score is a pure function of the draws, the follows, the method and the
// seed. It does not depend on other users, on their order or on the workers.
// The same holds for a [Drawer]'s draws of θ, which depend on the user's id too.
package mh
