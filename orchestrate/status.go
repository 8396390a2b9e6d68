package orchestrate

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
)

// Status prints how far a folder's job has come. It takes no lock.
func Status(ctx context.Context, dir string, out io.Writer) error {
	r, err := runfolder.ReadRecord(dir)
	if err != nil {
		return err
	}
	var s summary
	s.line("Status", "%s", r.Status)
	switch one := r.StageOne; {
	case one == nil:
		s.line("Stage one", "a saved fit")
	case r.FitHash == "":
		s.line("Stage one", "not done")
		for _, line := range stan.Unfinished(filepath.Join(dir, runfolder.StanDir)) {
			s.line("", "%s", line)
		}
	case one.Diagnostics != nil && !one.Diagnostics.Converged:
		s.line("Stage one", "done, but %s", one.Diagnostics.Shortfall)
	default:
		s.line("Stage one", "done")
	}
	if r.Status == runfolder.Scored {
		s.line("Stage two", "done: %d users", r.Data.Users)
	} else if r.StageTwo != nil {
		s.parts(runfolder.PartsOf(dir, r), r)
	}
	live, err := liveJobs(ctx, dir)
	for _, job := range live {
		s.line("Slurm", "%s", job)
	}
	if err == nil && len(live) == 0 && r.Status != runfolder.Scored && runfolder.HasOrders(dir) {
		s.line("Slurm", "no job is queued or running; the same command resubmits what is missing")
	}
	_, printing := io.WriteString(out, s.String())
	return cmp.Or(err, printing)
}

func (s *summary) parts(parts runfolder.Parts, r *runfolder.Record) {
	done := func(from, to int) int { return to - from - len(parts.Missing(from, to)) }
	s.line("Stage two", "%d of %d parts scored, of %d users each", done(0, parts.Count()), parts.Count(), parts.Size)
	var cfg config.Config
	if json.Unmarshal(r.Config, &cfg) != nil || cfg.Executor.Kind != config.Slurm {
		return
	}
	for shard := 1; shard <= cfg.Executor.Shards; shard++ {
		from, to := parts.Shard(shard, cfg.Executor.Shards)
		s.line("", "shard %d: %d of %d parts", shard, done(from, to), to-from)
	}
}
