package models

import (
	"maps"
	"math"
	"slices"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model/distance/grid"
	"github.com/perch/perch/stan"
)

// gridInputs returns the values that include/marginal_data.stan declares, or in the plane
// include/plane_data.stan.
func gridInputs(g *grid.Grid) stan.Values {
	var (
		degrees                 []int
		reach                   []float64
		interpolation           [][]float64
		firstDegree, firstReach = []int{1}, []int{1}
	)
	for _, band := range g.Bands {
		degrees = append(degrees, band.Degrees...)
		for i := range band.Reach.Len() {
			reach = append(reach, band.Reach.Node(i))
			interpolation = append(interpolation, grid.Interpolation(g.Knots, band.Reach.Node(i)))
		}
		firstDegree = append(firstDegree, len(degrees)+1)
		firstReach = append(firstReach, len(reach)+1)
	}

	groupDegree, firstUser := []int{}, []int{1}
	for _, group := range g.Groups {
		groupDegree = append(groupDegree, slices.Index(degrees, group.Degree)+1)
		firstUser = append(firstUser, firstUser[len(firstUser)-1]+group.Users)
	}

	values := stan.Values{
		"n_knots": len(g.Knots), "knot": g.Knots,
		"n_reach": len(reach), "reach_node": reach, "interpolation": interpolation,
		"n_degrees": len(degrees), "degree": degrees,
		"n_bands": len(g.Bands), "band_first_degree": firstDegree, "band_first_reach": firstReach,
		"n_groups": len(g.Groups), "group_degree": groupDegree, "group_first_user": firstUser,
	}
	cells := cellsOnLine
	if g.Reference.InPlane() {
		cells = cellsInPlane
	}
	maps.Copy(values, cells(g))
	return values
}

func cellsOnLine(g *grid.Grid) stan.Values {
	cellTheta, firstCell := []int{}, []int{1}
	for _, group := range g.Groups {
		for i := range group.Theta.Len() {
			node, _ := slices.BinarySearch(g.Theta, group.Theta.Node(i))
			cellTheta = append(cellTheta, node+1)
		}
		firstCell = append(firstCell, len(cellTheta)+1)
	}
	return stan.Values{
		"n_theta": len(g.Theta), "theta_node": g.Theta,
		"group_first_cell": firstCell, "n_cells": len(cellTheta), "cell_theta": cellTheta,
	}
}

func cellsInPlane(g *grid.Grid) stan.Values {
	var first, second, radius []float64
	for _, y := range g.Theta2 {
		for _, x := range g.Theta {
			first, second, radius = append(first, x), append(second, y), append(radius, math.Hypot(x, y))
		}
	}
	coordinates, weights, firstCell := []float64{}, [][]float64{}, []int{1}
	addRun := func(cells lattice.Window, nodes []float64) {
		for i := range cells.Len() {
			coordinates = append(coordinates, cells.Node(i))
			weights = append(weights, grid.TableWeights(nodes, cells.Node(i)))
		}
		firstCell = append(firstCell, len(coordinates)+1)
	}
	for _, group := range g.Groups {
		addRun(group.Theta, g.Theta)
		addRun(group.Theta2, g.Theta2)
	}
	return stan.Values{
		"reference_phi": g.Reference.Phi, "reference_phi2": g.Reference.Phi2,
		"n_side": len(g.Theta), "n_theta": len(radius), "theta_position": [][]float64{first, second},
		"theta_node": radius, "run_first_cell": firstCell,
		"n_cells": len(coordinates), "cell_coordinate": coordinates, "cell_weight": weights,
	}
}
