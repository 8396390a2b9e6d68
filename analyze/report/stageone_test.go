package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

func TestTheSampleIsDescribedAsItWasDrawn(t *testing.T) {
	const (
		rule    = "The accounts were those that at least 20 of them followed"
		anchors = ", with room kept for the anchors named below."
	)
	// The data have 5,000 users and 400 accounts, and the job asks for 1,000 users with 11 follows.
	for _, c := range []struct {
		users, threshold, mostAccounts    int
		scaleUsers, scaleAccounts, anchor string
		want                              string
	}{
		{1000, 11, 400, "all", "all", "D", "who followed at least 11 of these accounts. " + rule + "."},
		{1000, 11, 400, "sample", "all", "D", "a random sample of those who followed at least 11 accounts."},
		{1000, 4, 400, "all", "all", "D", "those with the most follows, and each followed at least 4 of these"},
		{700, 2, 400, "all", "all", "D", "Each of the users followed at least 2 of these accounts."},
		{1000, 11, 300, "all", "all", "D", rule + ", out of the 300 most followed overall" + anchors},
		{1000, 11, 400, "all", "listed", "D", rule + ", out of those that we had listed beforehand."},
		{1000, 11, 400, "all", "listed", "Ada", rule + ", out of those that we had listed beforehand" + anchors},
	} {
		var job runfolder.Settings
		testkit.Must(t, json.Unmarshal(fmt.Appendf(nil, `{"seed": 1, "scale": {"users": %q, "accounts": %q},
			"sample": {"users": 1000, "min_follows": 11, "min_followers": 20, "accounts": %d}}`,
			c.scaleUsers, c.scaleAccounts, c.mostAccounts), &job))
		reading := runfolder.Reading{Data: runfolder.Size{Users: 5000, Accounts: 400}}
		record := &runfolder.Record{Config: job, Reading: reading, StageOne: &runfolder.StageOne{
			Step:   runfolder.Step{Settings: job, Reading: reading},
			Sample: runfolder.Size{Users: c.users, Accounts: 250}, MinFollows: c.threshold, Left: []string{c.anchor},
		}}
		fit := &model.Fit{Accounts: []model.Account{{Name: "Ada"}}}
		accounts := runfolder.AccountTable{Rows: []model.AccountEstimate{{Account: "Ada"}}}
		var p paragraph
		p.describeSample(results.New("", record, fit, accounts, nil))
		if !strings.Contains(p.String(), c.want) {
			t.Errorf("%q is not in %q", c.want, p)
		}
	}
}
