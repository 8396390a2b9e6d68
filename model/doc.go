// Package model is perch's vocabulary: who follows whom, a stage-one fit, a
// user's score, and the spatial following model that ties them together.
//
// In the model of Barberá (2015, Political Analysis 23(1), 76–91), user i
// follows account j with probability
//
//	logit⁻¹(α_j + β_i − γ (θ_i − φ_j)²)
//
// where θ and φ are ideology, α is popularity and β is political interest.
package model
