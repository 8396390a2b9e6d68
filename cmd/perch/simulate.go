package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/simulation"
	"github.com/perch/perch/model/simulate"
)

func newSimulateCommand() *cobra.Command {
	var (
		population simulate.Population
		like, dir  string
		force      bool
		dimensions int
	)
	cmd := &cobra.Command{
		Use:   "simulate",
		Short: "Write simulated follows and accounts, with the true values",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dimensions != 1 && dimensions != 2 {
				return fault.Inputf("--dimensions must be 1 or 2")
			}
			population.InPlane = dimensions == 2
			return runSimulate(cmd, population, like, dir, force)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&population.Users, "users", 30_000, "the number of users, each of whom follows something")
	flags.IntVar(&population.Accounts, "accounts", 100, "the number of accounts, in two parties for each dimension")
	flags.IntVar(&dimensions, "dimensions", 1, "the number of axes, 1 or 2")
	flags.Float64Var(&population.MeanFollows, "mean-follows", 8, "about how many accounts a user follows")
	flags.Float64Var(&population.PopularitySD, "popularity-sd", 1,
		"the sd of the accounts' popularity, alpha; 2 gives a long tail of small accounts")
	flags.Float64Var(&population.InterestSD, "interest-sd", 1.3, "the sd of the users' political interest, beta")
	flags.StringVar((*string)(&population.InterestShape), "interest-shape", string(simulate.NormalInterest),
		"the `shape` of interest: normal, skewed, or power-law for a power law in follows")
	flags.Float64Var(&population.Polarisation, "polarisation", 0,
		"part the users into two camps, so many sds either side of the middle; under 1")
	flags.Float64Var(&population.Dispersion, "dispersion", 0,
		"make negative binomial counts of this dispersion, for the counts model")
	flags.StringVar(&like, "like", "",
		"take the accounts from a `table` with account, phi and alpha, such as a run's accounts.csv")
	flags.Uint64Var(&population.Seed, "seed", 1, "the random seed")
	flags.StringVar(&dir, "out", "simulated", "the `folder` to write")
	flags.BoolVar(&force, "force", false, "replace files that hold something else")
	cmd.MarkFlagsMutuallyExclusive("like", "accounts")
	return cmd
}

func runSimulate(cmd *cobra.Command, p simulate.Population, like, dir string, force bool) (err error) {
	if like != "" {
		p.Like, err = simulation.ReadAccounts(cmd.Context(), like, p.InPlane)
		if err != nil {
			return err
		}
		p.Accounts = len(p.Like)
	}
	if err := checkPopulation(p); err != nil {
		return err
	}
	var world *simulate.World
	err = reporter(cmd).Run("Simulating", 0, func(*progress.Step) error {
		world = simulate.New(p)
		world.Standardise()
		return simulation.Write(cmd.Context(), dir, world, force)
	})
	if err != nil {
		return err
	}
	return say(cmd, "Wrote %d follows of %d accounts by %d users to %s, with the true values.",
		len(world.Follows.Edges), p.Accounts, p.Users, dir)
}

func checkPopulation(p simulate.Population) error {
	shapes := []simulate.InterestShape{simulate.NormalInterest, simulate.SkewedInterest, simulate.PowerLawInterest}
	switch {
	case p.Users < 1 || p.Accounts < 2:
		return fault.Inputf("--users must be at least 1, and --accounts at least 2")
	case !(p.MeanFollows >= 0.1 && p.MeanFollows <= float64(p.Accounts)):
		return fault.Inputf("--mean-follows must be from 0.1 to the number of accounts, %d", p.Accounts)
	case !(p.InterestSD >= 0 && p.InterestSD <= 3):
		return fault.Inputf("--interest-sd must be from 0 to 3")
	case !(p.PopularitySD > 0 && p.PopularitySD <= 4):
		return fault.Inputf("--popularity-sd must be above 0, and at most 4")
	case !slices.Contains(shapes, p.InterestShape):
		return fault.Inputf("--interest-shape must be normal, skewed or power-law")
	case !(p.Polarisation >= 0 && p.Polarisation < 1):
		return fault.Inputf("--polarisation must be from 0 to under 1")
	case p.InPlane && p.Dispersion != 0:
		return fault.Inputf("counts have one dimension; leave out --dispersion or --dimensions")
	case !(p.Dispersion == 0 || p.Dispersion >= 0.01 && p.Dispersion <= 1e6):
		return fault.Inputf("--dispersion must be from 0.01 to 1000000, or 0 for plain follows")
	}
	return nil
}
