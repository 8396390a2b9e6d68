package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

func newDoctorCommand() *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "doctor [JOB.yaml]",
		Short: "Find or install CmdStan, compile the model, and say what is wrong",
		Args:  cobra.MaximumNArgs(1),
		RunE: flags.withJob(func(cmd *cobra.Command, job *config.Config) error {
			return orchestrate.Doctor(cmd.Context(), job, options(cmd, false))
		}),
	}
	flags.addSet(cmd)
	return cmd
}
