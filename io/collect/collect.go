// Package collect fetches the followers of political accounts from Bluesky or X,
// into a folder of follower lists. It can be stopped in any way and run again.
//
// A list is an empty file until it is complete, which is how package follows
// knows that the account was not observed.
package collect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/accounts"
)

// Options say how to collect. Start from Defaults.
type Options struct {
	// BaseURL replaces the service's own address.
	BaseURL string
	// Getenv finds the token and the key.
	Getenv       func(string) string
	Pseudonymize bool
	// Restart begins every list that is not complete from its top.
	Restart bool
	// MinShare is the least share of the profile's count that a list must reach.
	MinShare float64
	// Rate is the most requests a second, or 0 for the service's own pace.
	Rate float64
	// Retries bounds the repeats of one request. The pauses double from FirstBackoff.
	Retries      int
	FirstBackoff time.Duration
	// Timeout bounds one attempt, from connecting to the reply's last byte.
	Timeout time.Duration
}

// Defaults returns the usual options, whose retries span a quarter of an hour
// and more, and so outlast a window of X's limit.
func Defaults(getenv func(string) string) Options {
	return Options{Getenv: getenv, MinShare: 0.9, Retries: 13, FirstBackoff: 250 * time.Millisecond, Timeout: time.Minute}
}

func (o Options) check() error {
	switch {
	case !(o.MinShare >= 0 && o.MinShare <= 1):
		return fault.Inputf("--min-share is %v; give a number from 0 to 1", o.MinShare)
	case !(o.Rate >= 0):
		return fault.Inputf("--rate is %v; give a number of requests a second", o.Rate)
	case o.Retries < 0:
		return fault.Inputf("--retries is %d; give 0 or more", o.Retries)
	}
	return nil
}

// politeRate is the pace where a service allows more, or sets no limit.
const politeRate = 10

type collector struct {
	Options
	service         *Service
	server          *server
	key             pseudonymKey
	folder          *folder
	profiles, pages *endpoint
	step            *progress.Step
}

// Run collects the followers of the directory's accounts into dir, and returns
// what became of each. Trouble with one account is in its status, and is no error.
func Run(ctx context.Context, service *Service, directory *accounts.Directory, dir string, options Options, report *progress.Reporter) (_ []*Account, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	targets := service.targets(directory)
	if !slices.ContainsFunc(targets, target.valid) {
		return nil, fault.Inputf("%s has no handle or id of %s; put them in a column named %s or %s",
			directory.Path, service.Name, service.handleColumns[0], service.idColumns[0])
	}
	c := &collector{Options: options, service: service}
	if c.server, err = newServer(service, options); err != nil {
		return nil, err
	}
	if c.key, err = readKey(options); err != nil {
		return nil, err
	}
	if c.folder, err = openFolder(dir, service, c.key); err != nil {
		return nil, err
	}
	defer c.folder.lock.Close()
	all, tasks, err := c.folder.enrol(targets, service)
	if err != nil || len(tasks) == 0 {
		return all, err
	}
	c.profiles, c.pages = c.endpoint(service.profileRate), c.endpoint(service.pageRate)
	return all, c.server.conceal(errors.Join(c.collect(ctx, tasks, report), c.folder.save()))
}

func (c *collector) endpoint(assumed rate.Limit) *endpoint {
	asked := rate.Limit(c.Rate)
	return newEndpoint(c.server, pacer{
		limiter: rate.NewLimiter(cmp.Or(asked, min(assumed, politeRate)), 1), ceiling: cmp.Or(asked, politeRate),
		limitHeader: c.service.limitHeader, note: func(text string) { c.step.Explain(text) },
	}, c.Options)
}

// collect looks every account up before it fetches any list, which shows mistakes
// in the table at once and tells how much there is to do.
func (c *collector) collect(ctx context.Context, tasks []task, report *progress.Reporter) error {
	owners := map[string]string{}
	for _, a := range c.folder.Accounts {
		if a.Status == Complete {
			owners[a.ID] = a.Name
		}
	}
	var found []*Account
	var followersLeft int64
	err := report.Run("Looking up accounts", int64(len(tasks)), func(step *progress.Step) error {
		c.step = step
		for _, t := range tasks {
			if err := c.record(t.Account, c.lookUp(ctx, t, owners)); err != nil {
				return err
			}
			if step.Add(1); t.Status == Unfinished {
				found, followersLeft = append(found, t.Account), followersLeft+int64(t.left())
			}
		}
		return c.folder.save()
	})
	if err != nil || len(found) == 0 {
		return err
	}
	if len(found) < len(tasks) {
		report.Notef("%d of the accounts cannot be collected now; the table in %s says why", len(tasks)-len(found), c.folder.dir)
	}
	return report.Run("Collecting followers", followersLeft, func(step *progress.Step) error {
		c.step = step
		for _, a := range found {
			if err := c.record(a, c.fetch(ctx, a)); err != nil {
				return err
			}
			if err := c.folder.save(); err != nil {
				return err
			}
		}
		return nil
	})
}

// record puts a setback in its account's status, and returns any other error.
func (c *collector) record(a *Account, err error) error {
	if s, ok := errors.AsType[*setback](err); ok {
		a.set(s.status, c.server.quote(s.detail))
		return nil
	}
	return err
}

// lookUp reads an account's profile. owners holds the row that has each id.
func (c *collector) lookUp(ctx context.Context, t task, owners map[string]string) error {
	// Once the id is known, it finds the account whatever becomes of its handle.
	r, err := c.profiles.get(ctx, c.service.askProfile(reference{cmp.Or(t.ID, t.row.id), t.row.handle}))
	if err != nil {
		return err
	}
	p, err := c.service.readProfile(r)
	if err != nil {
		return err
	}
	if !c.service.id.MatchString(p.id) {
		return unexpectedReply()
	}
	t.ID, t.Handle, t.ProfileFollowers = p.id, c.server.quote(p.handle), p.followers
	t.Renamed = t.row.handle != "" && !strings.EqualFold(t.row.handle, p.handle)
	if first, taken := owners[p.id]; taken {
		return setbackf(Duplicate, "the same account as %s", first)
	}
	owners[p.id] = t.Name
	if p.hidden {
		return setbackf(Hidden, "the account does not show itself to the public")
	}
	if c.Restart {
		t.Collected, t.OptedOut = 0, 0
	}
	t.set(Unfinished, "")
	return nil
}
