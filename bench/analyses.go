package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
)

const analysedUsers, analysedRows = 30_000_000, 10_000_000

// analyses times validate and echo on a large run. Their targets are in CPU time.
func (b *bench) analyses(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	dir, err := b.quickRun(ctx)
	if err != nil {
		return err
	}
	parties, retweets := filepath.Join(b.work, "parties.csv"), filepath.Join(b.work, "retweets.csv")
	if err := writeAnalysed(ctx, dir, parties, retweets); err != nil {
		return err
	}
	usersAlone, err := bareCSVSeconds(filepath.Join(dir, runfolder.UsersFile(table.CSVFormat)))
	if err != nil {
		return err
	}
	for _, c := range []struct {
		command, file, target string
		flags                 []string
	}{
		{"validate", parties, "115 A", []string{"--users", parties, "--party", "party"}},
		{"echo", retweets, "188 A", []string{"--interactions", retweets}},
	} {
		fileAlone, err := bareCSVSeconds(c.file)
		if err != nil {
			return err
		}
		baseline := usersAlone + fileAlone
		row("E: encoding/csv alone, over users.csv and "+filepath.Base(c.file), fmt.Sprintf("%.1f s", baseline), "", "")
		took, err := b.time(ctx, append([]string{c.command, dir}, c.flags...)...)
		if err != nil {
			return err
		}
		row(fmt.Sprintf("perch %s, %d M users, %d M rows", c.command, analysedUsers/1_000_000, analysedRows/1_000_000),
			took.withCPU(), c.target,
			fmt.Sprintf("%.0f A and %.2f × E in CPU time", took.cpuSeconds/a, took.cpuSeconds/baseline))
	}
	return nil
}

// quickRun returns a scored folder. An analysis takes as long however the scores were made, so
// they rest on few accounts, a Laplace preview and quadrature.
func (b *bench) quickRun(ctx context.Context) (string, error) {
	network, err := b.simulate(ctx, analysedUsers, 40, 0.5)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(b.work, "analysed")
	_, err = b.time(ctx, "run", "--out", dir,
		"--follows", network+"/follows.csv", "--accounts", network+"/accounts.csv",
		"--set", "stage1.algorithm=laplace", "--set", "stage2.method=quadrature")
	return dir, err
}

// writeAnalysed writes the two files for the run in dir. They name its users in no order,
// which is the slow case.
func writeAnalysed(ctx context.Context, dir, parties, retweets string) error {
	run, err := results.Open(ctx, dir)
	if err != nil {
		return err
	}
	users, err := run.Users(ctx)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(7, 7))
	err = table.WriteFile(parties, []table.Column{{Name: "user"}, {Name: "party"}}, func(w table.Writer) error {
		for _, user := range rng.Perm(len(users.Scores))[:analysedRows] {
			party := "D"
			if float64(users.Scores[user].Theta) > rng.NormFloat64() {
				party = "R"
			}
			w.Text(users.IDs.Bytes(user))
			w.String(party)
		}
		return nil
	})
	if err != nil {
		return err
	}
	columns := []table.Column{{Name: "retweeter"}, {Name: "author"}, {Name: "topic"}, {Name: "date"}}
	anyUser := func() []byte { return users.IDs.Bytes(rng.IntN(len(users.Scores))) }
	return table.WriteFile(retweets, columns, func(w table.Writer) error {
		for range analysedRows {
			w.Text(anyUser())
			if rng.IntN(2) == 0 {
				w.Text(anyUser())
			} else {
				w.String(run.Accounts[rng.IntN(len(run.Accounts))].Account)
			}
			w.String(fmt.Sprint("topic", rng.IntN(20)))
			w.String(fmt.Sprintf("2024-01-%02d", 1+rng.IntN(31)))
		}
		return nil
	})
}
