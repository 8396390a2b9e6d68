package runfolder

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// UserLayout is that of a table of users, which has four more columns in the plane.
type UserLayout struct {
	InPlane bool `json:"in_plane,omitempty"`
}

var userColumn = []table.Column{{Name: "user"}}

// Columns returns the table's.
func (l UserLayout) Columns() []table.Column {
	columns := slices.Concat(userColumn, []table.Column{{Name: "follows", Kind: table.Integer}},
		estimateColumns("theta"), table.Reals(decimals, "beta", "beta_sd"), mixingColumns, statusColumn)
	if l.InPlane {
		return append(columns, estimateColumns("theta2")...)
	}
	return columns
}

// beforeStatus is how many of a score's numbers stand before its status.
const beforeStatus = 8

// numbers returns a score's, in the order of the columns.
func numbers(s *model.Score) [12]*float32 {
	return [...]*float32{
		&s.Theta, &s.ThetaSD, &s.ThetaLo, &s.ThetaHi, &s.Beta, &s.BetaSD, &s.Rhat, &s.ESS,
		&s.Theta2, &s.Theta2SD, &s.Theta2Lo, &s.Theta2Hi,
	}
}

// numbers returns how many of them the table has.
func (l UserLayout) numbers() int {
	if l.InPlane {
		return len(numbers(&model.Score{}))
	}
	return beforeStatus
}

// Write writes a row.
func (l UserLayout) Write(w table.Writer, id []byte, follows int, s *model.Score) {
	w.Text(id)
	w.Number(float64(follows))
	all := numbers(s)
	for _, x := range all[:beforeStatus] {
		w.Number(float64(*x))
	}
	w.String(s.Status.String())
	for _, x := range all[beforeStatus:l.numbers()] {
		w.Number(float64(*x))
	}
}

// User is a row of the users' table.
type User struct {
	ID string
	// Follows counts fitted accounts only.
	Follows int
	model.Score
}

// EachUser calls do for each row of a scored folder's table of users, in order of id.
func EachUser(ctx context.Context, dir string, record *Record, do func(*User) error) error {
	if record.Status != Scored {
		return fault.Inputf("%s has no finished table of users; run \"perch run\" or \"perch score\" there first", dir)
	}
	var user User
	rows := 0
	var columns []int // where each of the layout's stands
	layout := record.StageTwo.Columns()
	format := record.StageTwo.Format
	path, needs := filepath.Join(dir, UsersFile(format)), [][]string{{"user"}, {"theta"}}
	_, err := table.ReadRecords(ctx, path, source.Options{Unhashed: true}, needs, func(r table.Record) error {
		for c := len(columns); c < len(layout); c++ {
			columns = append(columns, table.Find(r.Keys, layout[c].Name))
		}
		if c := user.parse(r.Cells, columns); c >= 0 {
			return r.Errorf("%s cannot be %q; restore the file, or run the job again",
				layout[c].Name, table.Cell(r.Cells, columns[c]))
		}
		if format == table.CSVFormat {
			user.ID = table.Unguard(user.ID)
		}
		rows++
		return do(&user)
	})
	if err == nil && rows < record.Data.Users {
		return fault.Inputf("%s has %d of the run's %d users; restore the file, or run the job again",
			path, rows, record.Data.Users)
	}
	return err
}

// parse sets the user from a row. It returns the index in the layout of a bad cell, or −1.
func (u *User) parse(cells []string, columns []int) (bad int) {
	const firstNumber, status = 2, 2 + beforeStatus
	u.ID = table.Cell(cells, columns[0])
	follows, ok := parseNumber(table.Cell(cells, columns[1]))
	if !ok {
		return 1
	}
	u.Follows = int(follows)
	all := numbers(&u.Score)
	fields := all[:]
	for c := firstNumber; c < len(columns); c++ {
		if c == status {
			continue
		}
		x, ok := parseNumber(table.Cell(cells, columns[c]))
		if !ok {
			return c
		}
		*fields[0], fields = float32(x), fields[1:]
	}
	if u.Status.UnmarshalText([]byte(table.Cell(cells, columns[status]))) != nil {
		return status
	}
	return -1
}

func parseNumber(cell string) (x float64, ok bool) {
	if x, ok := parseFixed(cell); ok {
		return x, true
	}
	if table.Missing(cell) {
		return math.NaN(), true
	}
	x, err := table.Number(cell)
	return x, err == nil
}

// parseFixed reads the short decimals that perch writes, three times as fast as
// strconv and to the same bits: digits and power of ten are both exact.
func parseFixed(cell string) (x float64, ok bool) {
	const longest = 15
	digits, negative := strings.CutPrefix(cell, "-")
	whole, scale := 0, 0
	for i := range len(digits) {
		switch c := digits[i]; {
		case c >= '0' && c <= '9' && i < longest:
			whole, scale = 10*whole+int(c-'0'), 10*scale
		case c == '.' && scale == 0 && i > 0:
			scale = 1
		default:
			return 0, false
		}
	}
	x = float64(whole) / float64(max(scale, 1))
	if negative {
		x = -x
	}
	return x, digits != ""
}
