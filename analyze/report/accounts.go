package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

// accountList is the table of public accounts, with what its filter and its key need.
type accountList struct {
	Table *finding.Table
	// Parties runs from left to right, and ends with any that have no position.
	Parties []partyChoice
	// Statuses explains those that the table has.
	Statuses []statusMeaning
	InPlane  bool
}

// partyChoice is an option of the party filter. Its Name is "" for the accounts with no party.
type partyChoice struct {
	Name, Label string
	Ink         figure.Ink
}

type statusMeaning struct {
	Status  model.Status
	Meaning string
}

var statusMeanings = map[model.Status]string{
	model.OK:              "It shaped the scale.",
	model.Placed:          "It was placed on the scale, and did not shape it.",
	model.Approximate:     "It shaped the scale, in a preview whose estimates are approximate.",
	model.NotConverged:    "Its chains missed the limits on R-hat or ESS.",
	model.TwinAccount:     "It has nearly the same followers as another account, and that one's estimates.",
	model.TooFewFollowers: "Too few users follow it to give it a position.",
	model.NotConnected:    "It shares no sampled follower with the fitted accounts.",
	model.Unobserved:      "Its list of followers is empty or absent.",
	model.NotInFit:        "The fit does not have it.",
}

// textColumn is a column of the table that describes an account.
type textColumn struct {
	name string
	of   func(model.AccountEstimate) string
}

// listAccounts lists the public accounts, from left to right and then those with no position.
func listAccounts(run *results.Run, parties figure.Parties) accountList {
	accounts := run.Public(run.Accounts)
	slices.SortStableFunc(accounts, func(a, b model.AccountEstimate) int {
		return cmp.Or(cmp.Compare(-b.Phi, -a.Phi), cmp.Compare(a.Account, b.Account)) // NaN is less than any number
	})
	texts := textColumns(run, accounts)
	var names []string
	for _, column := range texts {
		names = append(names, column.name)
	}
	positions := finding.Interval("phi")
	if run.Fit.InPlane() {
		positions = append(positions, finding.Interval("phi2")...)
	}
	t := new(finding.Finding).NewTable("accounts", "Account table", finding.Texts(names...), positions,
		finding.Counts("followers"), finding.Reals("alpha", "rhat"), finding.Counts("ess"), finding.Texts("status"))
	for _, a := range accounts {
		var cells []any
		for _, column := range texts {
			cells = append(cells, column.of(a))
		}
		cells = append(cells, []any{a.Phi, a.PhiLo, a.PhiHi, a.Phi2, a.Phi2Lo, a.Phi2Hi}[:len(positions)]...)
		t.Add(append(cells, a.Followers, a.Alpha, a.Rhat, a.ESS, a.Status.String())...)
	}
	return accountList{t, partyChoices(accounts, parties), statusKey(accounts), run.Fit.InPlane()}
}

// textColumns returns those in which some account has a value.
func textColumns(run *results.Run, accounts []model.AccountEstimate) []textColumn {
	kind := typeColumn(run)
	return slices.DeleteFunc([]textColumn{
		{"account", func(a model.AccountEstimate) string { return a.Account }},
		{"name", func(a model.AccountEstimate) string { return fullName(run, a) }},
		{"party", partyOf},
		{kind, func(a model.AccountEstimate) string { return run.Detail(a, kind) }},
	}, func(column textColumn) bool {
		return !slices.ContainsFunc(accounts, func(a model.AccountEstimate) bool { return column.of(a) != "" })
	})
}

// fullName returns the name that the account table gives an account beside its handle, or "".
func fullName(run *results.Run, a model.AccountEstimate) string {
	joined := strings.TrimSpace(run.Detail(a, "first_name") + " " + run.Detail(a, "last_name"))
	for _, name := range []string{
		run.Detail(a, "name"), run.Detail(a, "full_name"), run.Detail(a, "display_name"), joined,
	} {
		if name != "" && !strings.EqualFold(name, a.Account) {
			return name
		}
	}
	return ""
}

// typeColumn returns the column of the account table that sorts accounts into kinds, or "".
func typeColumn(run *results.Run) string {
	for _, column := range []string{"type", "chamber"} {
		hasCell := func(a model.AccountEstimate) bool { return run.Detail(a, column) != "" }
		if slices.ContainsFunc(run.Accounts, hasCell) {
			return column
		}
	}
	return ""
}

func partyChoices(accounts []model.AccountEstimate, parties figure.Parties) (choices []partyChoice) {
	sizes := map[string]int{}
	for _, a := range accounts {
		sizes[a.Party]++
	}
	if sizes[""] == len(accounts) {
		return nil
	}
	for _, name := range slices.Concat(parties.Names, slices.Sorted(maps.Keys(sizes))) {
		if sizes[name] > 0 {
			label := plain.Sprintf("%s (%d)", cmp.Or(name, "No party"), sizes[name])
			choices = append(choices, partyChoice{name, label, parties.Ink(name)})
			delete(sizes, name)
		}
	}
	return choices
}

func statusKey(accounts []model.AccountEstimate) (key []statusMeaning) {
	for _, status := range slices.Sorted(maps.Keys(statusMeanings)) {
		if slices.ContainsFunc(accounts, func(a model.AccountEstimate) bool { return a.Status == status }) {
			key = append(key, statusMeaning{status, statusMeanings[status]})
		}
	}
	return key
}
