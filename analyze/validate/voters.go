package validate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/table"
)

var (
	firstNameColumns = []string{"first_name", "firstname", "first", "given_name"}
	lastNameColumns  = []string{"last_name", "lastname", "last", "surname", "family_name"}
	fullNameColumns  = []string{"name", "full_name", "display_name"}
	countyColumns    = []string{"county", "county_name", "county_desc"}
	personNeeds      = [][]string{slices.Concat(firstNameColumns, fullNameColumns), slices.Concat(lastNameColumns, fullNameColumns), countyColumns}
)

const (
	noName        finding.Outcome = "lacks a first name, last name or county"
	noVoter       finding.Outcome = "no voter has this name and county"
	noProfile     finding.Outcome = "no profile has this name and county"
	sharedVoter   finding.Outcome = "several voters have this name and county"
	sharedProfile finding.Outcome = "several profiles have this name and county"
	otherState    finding.Outcome = "the county is in another state"
	unusedProfile finding.Outcome = "the profile has no usable score"
)

// person is all that the two files say under one name and county. It holds no
// text, so the voter file is never in memory.
type person struct {
	// profile and state are hashes of the first profile's id and state.
	profile, state uint64
	// user indexes the run's users, and is −1 if the profile has no score there.
	user, voterRow int32
	// usable counts the profiles' rows that have a score.
	usable, voters           int32
	side                     side
	shared, moved, partyless bool
}

// identify hashes a row's first name, last name and county. Of a full name it
// takes the first and last words, or reads "Last, First".
func identify(r results.Row) (key xxh3.Uint128, state uint64, ok bool) {
	first, last := r.Text(firstNameColumns...), r.Text(lastNameColumns...)
	if !r.Has(firstNameColumns...) || !r.Has(lastNameColumns...) {
		first, last = splitName(r.Text(fullNameColumns...))
	}
	parts := []string{fold(first), fold(last), strings.TrimSuffix(fold(r.Text(countyColumns...)), "county")}
	if name := fold(r.Text("state")); name != "" {
		state = xxh3.HashString(name)
	}
	return xxh3.HashString128(strings.Join(parts, " ")), state, !slices.Contains(parts, "")
}

var nameSuffixes = []string{"", "jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"}

func splitName(name string) (first, last string) {
	words := func(text string) []string {
		return slices.DeleteFunc(strings.Fields(text), func(word string) bool { return slices.Contains(nameSuffixes, fold(word)) })
	}
	head, tail, _ := strings.Cut(name, ",")
	all := append(words(tail), words(head)...)
	if len(all) < 2 {
		return "", ""
	}
	return all[0], all[len(all)-1]
}

// linkage matches profiles with voters.
type linkage struct {
	index  map[xxh3.Uint128]int32
	people []person
	// profiles counts the profiles' rows, and gives each matched user a side.
	profiles *labels[side]
	voters   *finding.Matching
}

// Voters matches users to a voter file where first name, last name and county are
// unique in both files, and measures how well θ predicts their party. Only
// withMatches does it save anything about a person.
func Voters(ctx context.Context, run *results.Run, profiles, voters results.Input, parties Parties, withMatches bool) (*finding.Finding, error) {
	users, err := run.Users(ctx)
	if err != nil {
		return nil, err
	}
	l := &linkage{index: map[xxh3.Uint128]int32{}, profiles: newLabels[side](profiles.Path, users), voters: finding.NewMatching(voters.Path)}
	if _, err := profiles.Each(ctx, append([][]string{userColumns}, personNeeds...), l.addProfile); err != nil {
		return nil, err
	}
	if err := l.readVoters(ctx, voters, parties); err != nil {
		return nil, err
	}
	l.settle()
	if err := l.profiles.Require(1, "write counties alike in both files, "+partyRemedy); err != nil {
		return nil, err
	}
	f := run.NewFinding("validate-voters", "Users against the voter file", true)
	classify(f, l.profiles, parties.Centre)
	f.AddMatching(l.profiles.Matching, l.voters)
	f.Notef("A match needs a first name, last name and county that occur once in each file, ignoring case, accents and punctuation. " +
		"People with rare names who use them online are over-represented, and a namesake can still be matched.")
	if withMatches {
		f.Exports = append(f.Exports, finding.Export{
			Name: "matches", Columns: slices.Concat(finding.Texts("user", "side"), finding.Counts("voter_row"), finding.Reals("theta")), Fill: l.writeMatches,
		})
	}
	return f, nil
}

// addProfile keeps unscored profiles too, since they also make a name ambiguous.
func (l *linkage) addProfile(r results.Row) error {
	id, err := r.ID(userColumns...)
	user, outcome := l.profiles.users.Find(id)
	key, state, ok := identify(r)
	if !ok {
		l.profiles.Rows[noName]++
		return err
	}
	i, known := l.index[key]
	if !known {
		i = int32(len(l.people))
		l.index[key], l.people = i, append(l.people, person{profile: xxh3.HashString(id), state: state, user: -1})
	}
	p := &l.people[i]
	p.shared = p.shared || p.profile != xxh3.HashString(id)
	if outcome == finding.Matched {
		p.user = int32(user)
		p.usable++
	} else {
		l.profiles.Rows[outcome]++
	}
	return err
}

func (l *linkage) readVoters(ctx context.Context, in results.Input, parties Parties) error {
	sideOf, row := parties.reader(), int32(0)
	_, err := in.Each(ctx, append([][]string{{parties.Column}}, personNeeds...), func(r results.Row) error {
		row++
		key, state, ok := identify(r)
		i, known := l.index[key]
		switch {
		case !ok:
			l.voters.Rows[noName]++
		case !known:
			l.voters.Rows[noProfile]++
		default:
			s, outcome, _ := sideOf(r)
			p := &l.people[i]
			p.voters, p.voterRow, p.side, p.partyless = p.voters+1, row, s, outcome == finding.NoValue
			p.moved = state != 0 && p.state != 0 && state != p.state
		}
		return nil
	})
	return err
}

func (p person) outcome() finding.Outcome {
	switch {
	case p.shared:
		return sharedProfile
	case p.voters == 0:
		return noVoter
	case p.voters > 1:
		return sharedVoter
	case p.user < 0:
		return unusedProfile
	case p.moved:
		return otherState
	case p.partyless:
		return "the voter has no party"
	case p.side == 0:
		return neitherSide
	}
	return finding.Matched
}

func (l *linkage) settle() {
	for _, p := range l.people {
		outcome := p.outcome()
		l.voters.Rows[outcome] += int(p.voters)
		if outcome != finding.Matched {
			l.profiles.Rows[outcome] += int(p.usable)
			continue
		}
		for range p.usable {
			l.profiles.set(int(p.user), p.side)
		}
	}
}

func (l *linkage) writeMatches(w table.Writer) error {
	matches := slices.DeleteFunc(l.people, func(p person) bool { return p.outcome() != finding.Matched || l.profiles.rows[p.user] <= 0 })
	slices.SortStableFunc(matches, func(a, b person) int { return cmp.Compare(a.user, b.user) })
	names := map[side]string{left: "left", right: "right"}
	for _, p := range matches {
		w.Text(l.profiles.users.IDs.Bytes(int(p.user)))
		w.String(names[p.side])
		w.Number(float64(p.voterRow))
		w.Number(float64(l.profiles.users.Scores[p.user].Theta))
	}
	return nil
}
