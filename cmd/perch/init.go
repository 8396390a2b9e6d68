package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	shipped "github.com/perch/perch"
	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
)

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [JOB.yaml]",
		Short: "Write a commented job file (default " + defaultJobFile + ")",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, defaultJobFile)[0]
			if existing, err := os.ReadFile(path); !os.IsNotExist(err) && !bytes.Equal(existing, shipped.JobFile) {
				return fault.Inputf("%s already exists; name another file, as in \"perch init other.yaml\"", path)
			}
			if err := atomicfile.WriteBytes(path, shipped.JobFile); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(),
				"Wrote %s. Point its input at your data, or run \"perch simulate\" to make some; then \"perch run\".\n", path)
			return err
		},
	}
}
