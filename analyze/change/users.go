package change

import (
	"context"
	"math"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
)

// userMove is the movement of the first run's user with that index.
type userMove struct {
	user       uint32
	change, sd float32
}

func (m userMove) estimate() stats.Estimate {
	change, reach := float64(m.change), stats.Z*float64(m.sd)
	return stats.Estimate{Value: change, Lo: change - reach, Hi: change + reach}
}

// userWave is what became of a later run's users.
type userWave struct {
	label         string
	moves         []userMove
	new, unscored int
}

// tabulateUsers streams each later run's users past the first run's.
func tabulateUsers(ctx context.Context, f *finding.Finding, first *results.Run, waves []*wave) error {
	var found []userWave
	for _, w := range waves {
		if first.Record.ScoresKey() == "" || w.run.Record.ScoresKey() == "" {
			f.Notef("Users are not compared for %s, since it or the first run has not scored any.", w.label)
			continue
		}
		u, err := w.moveUsers(ctx, first)
		if err != nil {
			return err
		}
		found = append(found, u)
	}
	if len(found) == 0 {
		return nil
	}
	users, err := first.Users(ctx)
	if err != nil {
		return err
	}
	t := f.NewTable("user_summary", "Users", finding.Texts("run"),
		finding.Counts("compared", "only_first", "only_later", "unscored", "moved_left", "moved_right"), finding.Reals("mean_change"))
	for _, u := range found {
		sum, moved := 0.0, map[string]int{}
		for _, m := range u.moves {
			sum += float64(m.change)
			moved[direction(m.estimate())]++
		}
		n := len(u.moves)
		t.Add(u.label, n, len(users.Scores)-n-u.unscored, u.new, u.unscored, moved["left"], moved["right"], sum/float64(n))
	}
	f.Notef("A user's interval is a normal one, from the two posterior sds and the uncertainty of the line. " +
		"Users with few follows are pulled towards each run's own zero, so they seem to move when the population does.")
	f.Exports = append(f.Exports, finding.Export{
		Name: "users", Columns: slices.Concat(finding.Texts("run", "user"), movementColumns),
		Fill: func(w table.Writer) error {
			for _, u := range found {
				u.write(w, users)
			}
			return nil
		},
	})
	return nil
}

func (w *wave) moveUsers(ctx context.Context, first *results.Run) (u userWave, err error) {
	users, err := first.Users(ctx)
	if err != nil {
		return u, err
	}
	u.label = w.label
	c := w.carrier()
	err = runfolder.EachUser(ctx, w.run.Dir, w.run.Record, func(later *runfolder.User) error {
		switch i, outcome := users.Find(later.ID); {
		case outcome == finding.NotInRun || outcome == finding.NoID:
			u.new++
		case outcome == finding.NoScore || math.IsNaN(float64(later.Theta)):
			u.unscored++
		default:
			theta, variance := c.carry(float64(later.Theta), float64(later.ThetaSD))
			before := users.Scores[i]
			u.moves = append(u.moves, userMove{uint32(i), float32(theta) - before.Theta, float32(math.Sqrt(variance + float64(before.SD*before.SD)))})
		}
		return nil
	})
	return u, err
}

func (u userWave) write(w table.Writer, users *results.Users) {
	for _, m := range u.moves {
		from, change := float64(users.Scores[m.user].Theta), m.estimate()
		w.String(u.label)
		w.Text(users.IDs.Bytes(int(m.user)))
		for _, x := range [...]float64{from, from + change.Value, change.Value, change.Lo, change.Hi} {
			w.Number(x)
		}
		w.String(direction(change))
	}
}
