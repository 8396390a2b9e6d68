package runfolder

import (
	"context"
	"math"
	"path/filepath"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// User is a row of the users' table.
type User struct {
	ID      string
	Follows int
	model.Score
}

// rowReader reads the cells of a result table by name, and keeps the first error.
type rowReader struct {
	table.Record
	err error
}

func (r *rowReader) number(key string) float64 { return r.parse(key, r.Cell(key)) }

func (r *rowReader) parse(key, cell string) float64 {
	if table.Missing(cell) {
		return math.NaN()
	}
	if x, ok := parseFixed(cell); ok {
		return x
	}
	x, err := table.Number(cell)
	if err != nil && r.err == nil {
		r.err = r.Errorf("%s is %q, and not a number; restore the file, or run the job again", key, cell)
	}
	return x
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
	if x = float64(whole) / float64(max(scale, 1)); negative {
		x = -x
	}
	return x, digits != ""
}

func (r *rowReader) status(cell string) model.Status {
	status, ok := model.ParseStatus(cell)
	if !ok && r.err == nil {
		r.err = r.Errorf("%q is not a status; restore the file, or run the job again", cell)
	}
	return status
}

// ReadAccounts reads a folder's table of accounts.
func ReadAccounts(ctx context.Context, dir string) (accounts []model.AccountEstimate, err error) {
	_, err = table.ReadRecords(ctx, filepath.Join(dir, AccountsFile), source.Options{}, [][]string{{"account"}, {"phi"}}, func(record table.Record) error {
		r := rowReader{Record: record}
		accounts = append(accounts, model.AccountEstimate{
			Account: table.Unguard(r.Cell("account")), Party: table.Unguard(r.Cell("party")), Followers: int(r.number("followers")),
			Phi: r.number("phi"), PhiSD: r.number("phi_sd"), PhiLo: r.number("phi_lo"), PhiHi: r.number("phi_hi"),
			Alpha: r.number("alpha"), AlphaSD: r.number("alpha_sd"),
			Rhat: r.number("rhat"), ESS: r.number("ess"), TailESS: math.NaN(), Status: r.status(r.Cell("status")),
		})
		return r.err
	})
	return accounts, err
}

// EachUser calls do for each row of a scored folder's table of users, in order of id.
func EachUser(ctx context.Context, dir string, record *Record, do func(*User) error) error {
	if record.Status != Scored {
		return fault.Inputf("%s has no finished table of users; run \"perch run\" or \"perch score\" there first", dir)
	}
	var user User
	var columns []int // where each of UserColumns stands
	format := record.StageTwo.Format
	_, err := table.ReadRecords(ctx, filepath.Join(dir, UsersFile(format)), source.Options{}, [][]string{{"user"}, {"theta"}}, func(record table.Record) error {
		r := rowReader{Record: record}
		for c := len(columns); c < len(UserColumns); c++ {
			columns = append(columns, table.Find(r.Keys, UserColumns[c].Name))
		}
		cell := func(c int) string { return table.Cell(r.Cells, columns[c]) }
		if user.ID = cell(0); format == table.CSVFormat {
			user.ID = table.Unguard(user.ID)
		}
		user.Follows, user.Status = int(r.parse("follows", cell(1))), r.status(cell(len(columns)-1))
		for i, x := range numbers(&user.Score) {
			*x = float32(r.parse(UserColumns[2+i].Name, cell(2+i)))
		}
		if r.err != nil {
			return r.err
		}
		return do(&user)
	})
	return err
}
