package orchestrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/placement"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/input"
	"github.com/perch/perch/orchestrate/sample"
	"github.com/perch/perch/orchestrate/variant"
	"github.com/perch/perch/stan/models"
	"github.com/perch/perch/stan/stageone"
)

// plan is what a fit is to be made from.
type plan struct {
	Program variant.Program
	Sample  sample.Sample
	Anchors sample.Anchors
	// Holdout is kept from every step, and has HeldOut users.
	Holdout model.Holdout
	HeldOut int
	// Accounts are the sample's, with their ids, and Placed those that are to be placed.
	Accounts, Placed []model.Account
	// Placeable counts the accounts that have enough followers to be placed.
	Placeable int
	// Table has no estimates yet.
	Table runfolder.AccountTable
	// Warnings are about the sample and the anchors.
	Warnings model.Warnings
}

// readAndSample does all that can find fault with the input, and writes nothing.
func readAndSample(ctx context.Context, cfg *config.Config, options Options) (*job, error) {
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return nil, err
	}
	family, err := source.Family()
	if err != nil {
		return nil, err
	}
	if err := cfg.CheckDimensions(family); err != nil {
		return nil, err
	}
	data, err := input.Read(ctx, cfg, family, nil, options.Report)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(ctx, cfg, source, data)
	if err != nil {
		return nil, err
	}
	s := p.Sample
	const size = "Stage one fits %d accounts to %d users who follow %d or more: %d follows."
	options.Report.Notef("%s", plain.Sprintf(size, len(s.Accounts), s.Len(), s.MinFollows, len(s.Edges)))
	p.tally(data)

	j, err := newJob(cfg, data, model.Names(slices.Concat(p.Accounts, p.Placed)), s.Twins, options)
	if err != nil {
		return nil, err
	}
	j.plan = p
	j.StageOne = &runfolder.StageOne{
		Step:  j.step(stageOneKey(cfg, family, p), runfolder.StageOneSections),
		Model: cfg.Stage1.Model, Approximate: cfg.Stage1.Algorithm == stageone.Laplace,
		CopiesSought: !cfg.Sample.KeepCopies,
		Sample:       runfolder.SizeOf(s.Follows), MinFollows: s.MinFollows, Left: p.Anchors.Left,
		Right: p.Anchors.Right, Bottom: p.Anchors.Bottom, Top: p.Anchors.Top,
	}
	j.StageOne.Warnings = p.Warnings
	population := p.population(j.follows)
	j.Scale = &runfolder.Scale{
		Step:  j.step(fitKey(cfg, j.StageOne.Key, population, len(p.Placed) > 0), runfolder.ScaleSections),
		Users: s.Len(),
	}
	if cfg.Scale.Users == model.AllUsers {
		j.Scale.Users = population.FollowingFirst(len(s.Accounts))
	}
	if !options.FitOnly {
		j.planStageTwo(j.Scale.Key, family)
	}
	return j, nil
}

func newPlan(ctx context.Context, cfg *config.Config, source *models.Source, data *input.Data) (*plan, error) {
	training := sample.WithoutHeldOut(data.Follows, cfg.Sample.Holdout)
	heldOut := data.Following() - training.Following()
	candidates, err := sample.Candidates(training, data.Directory, cfg)
	if err != nil {
		return nil, err
	}
	s, err := sample.Draw(training, sample.Rule{
		Sample: cfg.Sample, Scale: cfg.Scale.Users, Seed: cfg.Seed,
		Candidates: candidates, Listed: data.Directory.Lists,
	})
	if err != nil && heldOut > 0 {
		return nil, fmt.Errorf("without the %d users of sample.holdout, %w", heldOut, err)
	}
	if err != nil {
		return nil, err
	}
	if err := cfg.Stage1.Algorithm.Check(s.Follows); err != nil {
		return nil, err
	}
	program, err := variant.New(ctx, cfg, source, data.Directory, s.Accounts)
	if err != nil {
		return nil, err
	}
	anchors, err := s.FindAnchors(cfg.Anchors, data.Directory, data.Accounts)
	if err != nil {
		return nil, err
	}
	if err := s.CheckAxis(); err != nil {
		return nil, err
	}
	for i, twin := range s.Twins {
		s.Twins[i].ID = data.Directory.Identify(twin.Name)[0].ID
	}
	placeable := placement.Choose(s.WithoutCopies(training.MergeTwins(s.Twins)), s.Accounts, nil)
	placed := mostFollowed(placeable, cfg.Scale.Placed)
	return &plan{
		Program: program, Sample: s, Anchors: anchors, Holdout: cfg.Sample.Holdout, HeldOut: heldOut,
		Accounts: data.Directory.Identify(s.Accounts...), Placed: data.Directory.Identify(placed...),
		Placeable: len(placeable),
		Table: data.AccountTable(model.TooFewFollowers).
			With(model.NoEstimates(s.Unconnected, model.NotConnected)).
			With(model.NoEstimates(placeable, model.NotInFit)),
		Warnings: append(s.Warnings(), anchors.Warnings...),
	}, nil
}

// population empties the rows of the users whom the scale step and placing must not see.
func (p *plan) population(f *model.Follows) *model.Follows {
	return sample.WithoutHeldOut(p.Sample.WithoutCopies(f), p.Holdout)
}

// seen returns whose follows make the job's fit.
func (j *job) seen() model.Seen {
	seen := model.Seen{Sample: j.plan.Sample.Fingerprints()}
	if j.cfg.Scale.Users == model.AllUsers || len(j.plan.Placed) > 0 {
		// Copies are listed too, lest they pass for users who were held out.
		seen.Later = sample.WithoutHeldOut(j.follows, j.plan.Holdout).Fingerprints()
	}
	return seen
}

// tally counts the users and accounts that the plan leaves out.
func (p *plan) tally(data *input.Data) {
	s := p.Sample
	data.Tally.Add(model.UnobservedAccounts, len(data.Unobserved))
	data.Tally.Add(model.CopiedLists, s.Copies())
	data.Tally.Add(model.HeldOutUsers, p.HeldOut)
	data.Tally.Add(model.TwinAccounts, len(s.Twins))
	data.Tally.Add(model.UnconnectedAccounts, len(s.Unconnected))
	data.Tally.Add(model.UnplacedAccounts, p.Placeable-len(p.Placed))
	accountedFor := len(s.Accounts) + p.Placeable + len(s.Twins) + len(s.Unconnected) + len(data.Unobserved)
	data.Tally.Add(model.ThinAccounts, len(data.Accounts)-accountedFor)
}

// CompileProgram compiles a job's program, and compares it with stage two. It takes the
// job's accounts if the job has follows, and otherwise makes some up.
func CompileProgram(ctx context.Context, cfg *config.Config, options Options) (*variant.Compiled, error) {
	if len(cfg.Input.Follows) > 0 {
		j, err := readAndSample(ctx, cfg, options)
		if err != nil {
			return nil, err
		}
		return j.plan.Program.Compile(ctx, cfg, options.Report)
	}
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return nil, err
	}
	program, err := variant.New(ctx, cfg, source, &accounts.Directory{}, nil)
	if err != nil {
		return nil, err
	}
	return program.Compile(ctx, cfg, options.Report)
}
