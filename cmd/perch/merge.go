package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
)

func newMergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge DIR",
		Short: "Join the shards of \"perch score --shard\" into the users' table",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return orchestrate.Merge(cmd.Context(), args[0], options(cmd, false))
		},
	}
}
