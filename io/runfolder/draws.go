package runfolder

import (
	"slices"
	"strconv"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/io/table"
)

// DrawsFile returns the name of the table of the users' draws.
func DrawsFile(format table.Format) string { return "user-draws." + string(format) }

// DrawColumns returns the columns of n draws of θ: theta.1, theta.2 and so on, and then in
// the plane theta2.1, theta2.2 and so on.
func (l UserLayout) DrawColumns(n int) []table.Column {
	axes := []string{"theta"}
	if l.InPlane {
		axes = append(axes, "theta2")
	}
	var names []string
	for _, axis := range axes {
		for c := range n {
			names = append(names, axis+"."+strconv.Itoa(c+1))
		}
	}
	return table.Reals(decimals, names...)
}

// LacksDraws reports whether draws were asked of the folder, and have yet to be written.
func (r *Record) LacksDraws() bool {
	return r.StageTwo != nil && r.StageTwo.UserDraws > 0 && r.StageTwo.DrawsHash == ""
}

// FinishDraws writes the table of draws. draw must hand it every user, in order.
func (f *Folder) FinishDraws(draw func(write func(id []byte, theta []float64) error) error) error {
	two := f.Record.StageTwo
	path, columns := f.Path(DrawsFile(two.Format)), slices.Concat(userColumn, two.DrawColumns(two.UserDraws))
	err := table.WriteFileFor(atomicfile.Private, path, columns, func(w table.Writer) error {
		return draw(func(id []byte, theta []float64) error {
			w.Text(id)
			for _, x := range theta {
				w.Number(x)
			}
			return w.Err()
		})
	})
	if err != nil {
		return err
	}
	two.DrawsHash, err = hashFile(path)
	if err != nil {
		return err
	}
	return f.Save()
}

// askForDraws has the folder's stage two, which is the job's, give the job's number of
// draws. A job that asks for none leaves any that are finished.
func (f *Folder) askForDraws(job Job) (setAside string, err error) {
	two, wanted := f.Record.StageTwo, job.StageTwo.UserDraws
	hash, unreadable := hashFile(f.Path(DrawsFile(two.Format)))
	finished := unreadable == nil && two.DrawsHash != ""
	if finished && (wanted == 0 || wanted == two.UserDraws && hash == two.DrawsHash) {
		return "", nil
	}
	setAside, err = f.retire(DrawsFile(two.Format), finished && !job.Force)
	two.UserDraws, two.DrawsHash = wanted, ""
	two.Settings["output"] = job.StageTwo.Settings["output"]
	return setAside, err
}
