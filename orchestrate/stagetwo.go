package orchestrate

import (
	"context"

	"github.com/perch/perch/analyze/report"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
)

// planStageTwo has the job score its follows against the fit that fitKey identifies.
func (j *job) planStageTwo(fitKey string, family model.Family) {
	// A stop loses at most a part, and a folder holds at most a few hundred.
	const mostParts = 256
	s, smallestPart := j.cfg.Stage2, 512
	if s.Method == mh.RandomWalk {
		smallestPart = 16
	}
	data := dataKey(j.follows)
	j.StageTwo = &runfolder.StageTwo{
		Step: j.step(stageTwoKey(j.cfg, fitKey, data), runfolder.StageTwoSections), DataKey: data,
		Method: string(s.Method), Draws: s.Draws, InterestPrior: s.InterestPrior, Format: j.cfg.Output.Format,
		PartSize: max(smallestPart, j.follows.Len()/mostParts+1), UserDraws: j.cfg.Output.Draws,
		UserLayout: runfolder.UserLayout{InPlane: family.Dimensions() == 2},
	}
}

// stageTwo scores whoever the folder lacks, and writes the users' table and their draws.
// It returns what the report shows of the users, or nil if it wrote no table of users.
func (j *job) stageTwo(ctx context.Context, folder *runfolder.Folder, fit *model.Fit) (*report.Census, error) {
	if j.StageTwo == nil {
		return nil, nil
	}
	var census *report.Census
	if folder.Record.Status == runfolder.Scored {
		j.options.Report.Notef("Stage two is already done.")
	} else {
		err := j.scoreParts(ctx, fit, runfolder.PartsOf(folder.Dir, folder.Record), 0)
		if err != nil {
			return nil, err
		}
		census, err = j.mergeParts(ctx, folder)
		if err != nil {
			return nil, err
		}
	}
	return census, drawUsers(ctx, folder, fit, j.follows, j.cfg.StageTwo(), j.options.Report)
}

// scoreParts scores and saves the parts that are missing. j.follows holds the users from
// firstUser on.
func (j *job) scoreParts(ctx context.Context, fit *model.Fit, parts runfolder.Parts, firstUser int) error {
	missing := parts.Missing()
	if len(missing) == 0 {
		return nil
	}
	if saved := parts.Len() - len(missing); saved > 0 {
		j.options.Report.Notef("Carrying on: %d of %d parts are already scored.", saved, parts.Len())
	}
	scorer := mh.NewScorer(fit, j.cfg.StageTwo())
	row := func(part int) int { return parts.FirstUser(part) - firstUser }
	return j.options.Report.Run("Scoring users", int64(len(missing)*parts.Size), func(step *progress.Step) error {
		// Parts that follow each other are scored in one pass, which shares their patterns.
		for len(missing) > 0 {
			part, end := missing[0], missing[0]
			for len(missing) > 0 && missing[0] == end {
				missing, end = missing[1:], end+1
			}
			var pending []model.Score
			_, err := scorer.Score(ctx, j.follows, row(part), row(end), func(scores []model.Score) error {
				step.Add(len(scores))
				pending = append(pending, scores...)
				for ; part < end && len(pending) >= row(part+1)-row(part); part++ {
					size := row(part+1) - row(part)
					if err := parts.Write(part, j.follows, row(part), pending[:size]); err != nil {
						return err
					}
					pending = append(pending[:0], pending[size:]...)
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// mergeParts turns the folder's parts into its users' table.
func (j *job) mergeParts(ctx context.Context, folder *runfolder.Folder) (*report.Census, error) {
	census := &report.Census{}
	err := j.options.Report.Run("Writing users", int64(folder.Record.Data.Users), func(step *progress.Step) error {
		return folder.FinishScores(ctx, func(follows int, score *model.Score) {
			step.Add(1)
			census.Add(follows, score)
		})
	})
	return census, err
}
