package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
)

// groups times perch groups, with every user in one of six groups. The baseline is perch validate
// on the same files, which does little but read them.
func (b *bench) groups(ctx context.Context) error {
	const users = 10_000_000
	dir, err := b.simulate(ctx, users, 620, 1.8)
	if err != nil {
		return err
	}
	out, file := filepath.Join(b.work, "grouped"), filepath.Join(dir, "groups.csv")
	_, err = b.time(ctx, "run", "--out", out, "--follows", dir+"/follows.csv", "--accounts", dir+"/accounts.csv",
		"--set", "stage2.method=quadrature")
	if err != nil {
		return err
	}
	if err := writeGroups(ctx, file, dir+"/true-users.csv"); err != nil {
		return err
	}
	baseline, err := b.time(ctx, "validate", out, "--users", file, "--party", "party")
	if err != nil {
		return err
	}
	row("D: perch validate, 10 M users", baseline.withCPU(), "", "")
	took, err := b.time(ctx, "groups", out, "--users", file, "--by", "party,region")
	if err != nil {
		return err
	}
	row("perch groups, 10 M users, 620 accounts, 6 groups", took.withCPU(), "60 s",
		fmt.Sprintf("%.2f × D's CPU time", took.cpuSeconds/baseline.cpuSeconds))
	return nil
}

// writeGroups gives each simulated user the party of their side, and a region by turns.
func writeGroups(ctx context.Context, path, truth string) error {
	regions := []string{"north", "south", "west"}
	return table.WriteFile(path, []table.Column{{Name: "user"}, {Name: "party"}, {Name: "region"}},
		func(w table.Writer) error {
			users := 0
			_, err := table.ReadRecords(ctx, truth, source.Options{}, [][]string{{"user"}}, func(r table.Record) error {
				party := "R"
				if r.Cell("theta")[0] == '-' {
					party = "D"
				}
				w.String(r.Cell("user"))
				w.String(party)
				w.String(regions[users%len(regions)])
				users++
				return w.Err()
			})
			return err
		})
}
