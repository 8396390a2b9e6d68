package runfolder

import (
	"context"
	"math"
	"path/filepath"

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

func (r *rowReader) number(key string) float64 {
	cell := r.Cell(key)
	if table.Missing(cell) {
		return math.NaN()
	}
	x, err := table.Number(cell)
	if err != nil && r.err == nil {
		r.err = r.Errorf("%s is %q, and not a number; restore the file, or run the job again", key, cell)
	}
	return x
}

func (r *rowReader) status() model.Status {
	status, ok := model.ParseStatus(r.Cell("status"))
	if !ok && r.err == nil {
		r.err = r.Errorf("%q is not a status; restore the file, or run the job again", r.Cell("status"))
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
			Rhat: r.number("rhat"), ESS: r.number("ess"), TailESS: math.NaN(), Status: r.status(),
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
	format := record.StageTwo.Format
	_, err := table.ReadRecords(ctx, filepath.Join(dir, UsersFile(format)), source.Options{}, [][]string{{"user"}, {"theta"}}, func(record table.Record) error {
		r := rowReader{Record: record}
		if user.ID = r.Cell("user"); format == table.CSVFormat {
			user.ID = table.Unguard(user.ID)
		}
		user.Follows, user.Status = int(r.number("follows")), r.status()
		for i, x := range numbers(&user.Score) {
			*x = float32(r.number(UserColumns[2+i].Name))
		}
		if r.err != nil {
			return r.err
		}
		return do(&user)
	})
	return err
}
