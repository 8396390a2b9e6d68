package stageone

import (
	"context"
	"math"
	"path/filepath"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance/grid"
	"github.com/perch/perch/stan"
)

// beginAtMode uses what makes a marginal posterior easy: it is nearly normal, so
// the Hessian at its mode is a metric under which HMC needs only a few steps.
func (f *fitter) beginAtMode(ctx context.Context) error {
	mode, err := f.findMode(ctx)
	if err != nil {
		return err
	}
	if _, err := f.measureCurvature(ctx, mode); err != nil {
		return err
	}
	for range f.Chains {
		f.chains = append(f.chains, &chain{at: f.parametersAt(mode, 0)})
	}
	if err := f.warmUp(ctx); err != nil {
		return err
	}
	if nearby(f.Model.DrawAt(f.mean(), 0), f.Model.DrawAt(mode, 0)) {
		return nil
	}
	if err := f.recentre(ctx); err != nil {
		return err
	}
	return f.warmUp(ctx)
}

// findMode climbs twice: on a wide grid around the rough start, then on one
// fitted to where the first climb ended.
func (f *fitter) findMode(ctx context.Context) (mode *stan.Table, err error) {
	const startShift, iterations = 1, 2000
	err = f.Report.Run("Finding the mode", 0, func(*progress.Step) error {
		wide := grid.Plan(f.Sample, f.start.Draw, grid.Margins{Shift: startShift, Sharpening: 1})
		if err := f.writeData("data-start.json", wide); err != nil {
			return err
		}
		rough, err := f.call("mode-start").Optimize(ctx, f.start.Values(), iterations)
		if err != nil {
			return err
		}
		if err := f.planGrid(f.Model.DrawAt(rough, 0)); err != nil {
			return err
		}
		mode, err = f.call("mode").Optimize(ctx, f.parametersAt(rough, 0), iterations)
		return err
	})
	return mode, err
}

// recentre fits the grid and the metric to the mean of the draws so far.
func (f *fitter) recentre(ctx context.Context) error {
	f.round++
	mean := f.mean()
	if f.Model.Marginal() {
		if err := f.planGrid(f.Model.DrawAt(mean, 0)); err != nil {
			return err
		}
	}
	_, err := f.measureCurvature(ctx, mean)
	return err
}

func (f *fitter) planGrid(reference model.Draw) error {
	f.reached = reference
	// The whole scale moves by about 1/√users from draw to draw.
	shift := 0.1 + 8/math.Sqrt(float64(f.Sample.Len()))
	g := grid.Plan(f.Sample, reference, grid.Margins{Shift: shift * f.sharpening, Sharpening: f.sharpening})
	return f.writeData(f.numbered("data")+".json", g)
}

func (f *fitter) writeData(name string, g *grid.Grid) error {
	f.data, f.values = name, f.Model.Data(f.Sample, g)
	return f.values.Write(filepath.Join(f.Dir, name))
}

// measureCurvature saves the inverse of the negative Hessian at a table's one row
// as the metric. It reports whether the density is concave there.
func (f *fitter) measureCurvature(ctx context.Context, at *stan.Table) (concave bool, err error) {
	f.reached = f.Model.DrawAt(at, 0)
	err = f.Report.Run("Measuring the curvature", 0, func(*progress.Step) error {
		call := f.call(f.numbered("curvature"))
		hessian, err := call.Hessian(ctx, f.parametersAt(at, 0), f.Workers)
		if err != nil {
			return err
		}
		var covariance [][]float64
		covariance, concave, err = invertCurvature(hessian)
		if err != nil {
			return err
		}
		f.metric = f.numbered("metric") + ".json"
		return stan.Values{"inv_metric": covariance}.Write(filepath.Join(f.Dir, f.metric))
	})
	return concave, err
}

func (f *fitter) parametersAt(t *stan.Table, row int) stan.Values {
	return t.Values(row, f.Model.Parameters.Names())
}
