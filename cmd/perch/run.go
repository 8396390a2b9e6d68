package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
)

func newRunCommand() *cobra.Command {
	return newJobCommand(false, &cobra.Command{
		Use:   "run [JOB.yaml ...]",
		Short: "Fit the accounts, then score every user",
		Long: `Run does the whole job of each file named, or of config.yaml if none is and it
exists. After any kind of stop, the same command carries on where it was.`,
		Example: `  perch run
  perch run --follows follows.csv --accounts accounts.csv --out results
  perch run a.yaml b.yaml --set stage2.method=quadrature`,
	})
}

func newFitCommand() *cobra.Command {
	return newJobCommand(true, &cobra.Command{
		Use:   "fit [JOB.yaml]",
		Short: "Fit the accounts only (stage one)",
		Args:  cobra.MaximumNArgs(1),
	})
}

func newJobCommand(fitOnly bool, cmd *cobra.Command) *cobra.Command {
	var flags jobFlags
	flags.addAll(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		jobs, err := flags.load(cmd, files)
		if err != nil {
			return err
		}
		o := flags.options(cmd)
		o.FitOnly = fitOnly
		return orchestrate.Run(cmd.Context(), jobs, o)
	}
	return cmd
}
