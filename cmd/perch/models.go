package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

func newModelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List, export and check Stan model variants",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return orchestrate.ListModels(cmd.OutOrStdout()) },
	}
	cmd.AddCommand(newExportCommand(), newCheckCommand())
	return cmd
}

func newExportCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "export NAME DIR",
		Short: "Write a built-in model and its includes, to edit",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return orchestrate.ExportModel(args[0], args[1], options(cmd, force))
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace files that have been edited")
	return cmd
}

func newCheckCommand() *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "check FILE [JOB.yaml]",
		Short: "Compare a model's density with stage two's",
		Long: `Check compiles a model and compares its density with stage two's, as every run
does. Name a job if the model takes data whose size or range depends on the job's accounts.`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.Set = append(flags.Set, "stage1.model="+args[0])
			job, err := config.Load(cmd.Context(), append(args, "")[1], flags.Flags)
			if err != nil {
				return err
			}
			return orchestrate.CheckModel(cmd.Context(), job, options(cmd, false))
		},
	}
	flags.addSet(cmd)
	return cmd
}
