package summary

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"

	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/orchestrate/cluster"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
)

// Status prints how far a folder's job has come. It takes no lock.
func Status(ctx context.Context, out io.Writer, dir string) error {
	r, err := runfolder.ReadRecord(dir)
	if err != nil {
		return err
	}
	s := &plain.Lines{}
	s.Add("Status", "%s", r.Status)
	switch one := r.StageOne; {
	case one == nil && r.FitHash == "":
		s.Add("Stage one", "not begun")
	case one == nil:
		s.Add("Stage one", "a saved fit")
	case one.Diagnostics != nil && !one.Diagnostics.Converged:
		s.Add("Stage one", "done, but %s", one.Diagnostics.Shortfall)
	case r.FitHash != "":
		s.Add("Stage one", "done")
	case one.Diagnostics != nil:
		s.Add("Stage one", "done, but the scale is not yet fitted")
	default:
		s.Add("Stage one", "not done")
		for _, line := range stan.Unfinished(filepath.Join(dir, runfolder.StanDir)) {
			s.Add("", "%s", line)
		}
	}
	if r.Status == runfolder.Scored {
		s.Add("Stage two", "done: %d users", r.Data.Users)
		if r.LacksDraws() {
			s.Add("", "their draws are not yet written")
		}
	} else if r.StageTwo != nil {
		addParts(s, runfolder.PartsOf(dir, r), r)
	}
	live, err := cluster.LiveJobs(ctx, dir)
	for _, job := range live {
		s.Add("Slurm", "%s", job)
	}
	if refusal := cluster.Refusal(dir); refusal != nil {
		s.Add("Slurm", "a job stopped: %s", refusal.Error())
	} else if err == nil && len(live) == 0 && cluster.Unfinished(dir) {
		s.Add("Slurm", "no job is queued or running; the same command resubmits what is missing")
	}
	return errors.Join(err, s.Print(out)) // the folder's state is of use even if Slurm does not answer
}

func addParts(s *plain.Lines, parts runfolder.Parts, r *runfolder.Record) {
	s.Add("Stage two", "%d of %d parts scored, of %d users each", parts.Saved(), parts.Len(), parts.Size)
	var executor config.Executor
	if json.Unmarshal(r.Config["executor"], &executor) != nil || executor.Kind != config.Slurm {
		return
	}
	for i := 1; i <= executor.Shards; i++ {
		shard := parts.Shard(i, executor.Shards)
		s.Add("", "shard %d: %d of %d parts", i, shard.Saved(), shard.Len())
	}
}
