package slurm

import (
	"context"
	"errors"
	"time"
)

// Wait returns when no job is left, calling tick at each look. Cancelling ctx
// cancels the jobs. It looks less often as time passes, to spare the controller.
func (q Queue) Wait(ctx context.Context, tick func()) error {
	const shortest, longest, mostFailures = 300 * time.Millisecond, 30 * time.Second, 10
	start := time.Now()
	for failures := 0; ; {
		select {
		case <-ctx.Done():
			return errors.Join(context.Cause(ctx), q.Cancel(ctx))
		case <-time.After(min(shortest+time.Since(start)/20, longest)):
		}
		live, err := q.Live(ctx)
		tick()
		switch {
		case err == nil && len(live) == 0:
			return nil
		case err == nil:
			failures = 0
		case ctx.Err() == nil: // a busy controller sometimes fails to answer
			if failures++; failures == mostFailures {
				return err
			}
		}
	}
}
