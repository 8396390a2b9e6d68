// Command perch places social-media users and political accounts on one
// left–right scale, from who follows whom.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	library "github.com/perch/perch"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
)

const (
	exitFailed       = 1
	exitBadInput     = 2
	exitNotConverged = 3
	exitInterrupted  = 130
)

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends perch at once
	if os.Getenv("GOGC") == "" {
		// The heap is a few huge arrays with no pointers: cheap to scan, dear to double.
		debug.SetGCPercent(25)
	}
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int) {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false // whatever fails before a command starts is its usage
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		started = cmd.ValidateRequiredFlags() == nil && cmd.ValidateFlagGroups() == nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		exitCode, err = exitInterrupted, errors.New("interrupted; the same command carries on from here")
	case !started:
		exitCode, err = exitBadInput, fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	case errors.Is(err, fault.ErrInput):
		exitCode = exitBadInput
	case errors.Is(err, fault.ErrNotConverged):
		exitCode = exitNotConverged
	default:
		exitCode = exitFailed
	}
	fmt.Fprintln(stderr, "perch:", plain.Text(err.Error()))
	return exitCode
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "perch",
		Short: "Place users and political accounts on one left–right scale, from who follows whom",
		Long: `perch places social-media users and political accounts on one left–right scale,
from who follows whom, with the spatial following model of Barberá (2015).

To try it:  perch init && perch simulate && perch run

Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 stage one did not converge,
130 interrupted.`,
		Version:       library.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up:", []*cobra.Command{
			newInitCommand(), newDoctorCommand(), newSimulateCommand(), newCollectCommand(), newImportCommand(),
			newModelsCommand(),
		}},
		{"Estimate:", []*cobra.Command{
			newRunCommand(), newFitCommand(), newScoreCommand(), newStatusCommand(), newMergeCommand(),
			newStepCommand(),
		}},
		{"Analyse:", []*cobra.Command{
			newReportCommand(), newCompareCommand(), newValidateCommand(), newGroupsCommand(), newRegressCommand(),
			newEchoCommand(), newChangeCommand(),
		}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}
