package orchestrate

import (
	"github.com/perch/perch/internal/digest"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// A step's key is a hash of all that its result depends on, and nothing else. Stored
// folders hold these keys: a change here makes their finished work look like another
// job's. So give a new setting a field only where it differs from its default.

func stageOneKey(cfg *config.Config, family model.Family, p *plan) string {
	s, columns := cfg.Stage1, digest.Fields{}
	for name, column := range p.Program.Extras.Columns {
		columns[name] = column.Cells
	}
	settings := digest.Fields{
		"seed": cfg.Seed, "algorithm": s.Algorithm, "chains": s.Chains, "draws": s.Draws, "warmup": s.Warmup,
		"retries": s.Retries, "max_rhat": s.MaxRhat, "min_ess": s.MinESS, "max_divergent": s.MaxDivergent,
		"sampler": s.Sampler, "sides": p.Anchors.Sides.First, "columns": columns, "data_file": p.Program.Extras.File,
	}
	if second := p.Anchors.Sides.Second; second.Any() {
		settings["second_sides"] = second
	}
	f := p.Sample
	return digest.Of(f.Accounts, f.Starts, f.Edges, f.Counts, family.Name(), p.Program.Source.Tokens(), settings)
}

// fitKey identifies the fit, given the follows that the scale step and placing rest on.
func fitKey(cfg *config.Config, stageOneKey string, f *model.Follows, places bool) string {
	switch {
	case places: // a placed account's draws depend on its name and its followers' ids
		return digest.Of(stageOneKey, string(cfg.Scale.Users), dataKey(f))
	case cfg.Scale.Users == model.SampledUsers:
		return stageOneKey
	}
	return digest.Of(stageOneKey, f.Starts, f.Edges, f.Counts)
}

func dataKey(f *model.Follows) string {
	text, ends := f.Users.Parts()
	return digest.Of(text, ends, f.Accounts, f.Starts, f.Edges, f.Counts)
}

func stageTwoKey(cfg *config.Config, fitKey, dataKey string) string {
	s := cfg.Stage2
	return digest.Of(fitKey, dataKey, digest.Fields{
		"seed": cfg.Seed, "method": s.Method, "draws": s.Draws, "interest_prior": s.InterestPrior,
		"format": cfg.Output.Format,
	})
}
