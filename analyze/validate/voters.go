package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/table"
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
	user int32
	// scoredRows counts the profiles' rows that have a score, and voters the voters' rows.
	scoredRows, voters int32
	// voterRow, side and noParty describe the last of those voters.
	voterRow int32
	side     side
	noParty  bool

	severalProfiles, statesDiffer bool
}

// linkage matches profiles with voters.
type linkage struct {
	// index finds a person by the key from identify.
	index  map[xxh3.Uint128]int32
	people []person
	// profiles counts the profiles' rows, and gives each matched user a side.
	profiles *results.Labels[side]
	voters   *finding.Matching
	// firstProfile and firstVoter are examples, for files that do not match.
	firstProfile, firstVoter string
}

// Voters matches users to a voter file where first name, last name and county are
// unique in both files, and measures how well θ predicts their party. Only
// withMatches does it save anything about a person.
func Voters(
	ctx context.Context, run *results.Run, profiles, voters results.Input, parties Parties, withMatches bool,
) (*finding.Finding, error) {
	users, err := run.Users(ctx)
	if err != nil {
		return nil, err
	}
	l := &linkage{
		index:    map[xxh3.Uint128]int32{},
		profiles: results.NewLabels[side](profiles.Path, users),
		voters:   finding.NewMatching(voters.Path),
	}
	if _, err := profiles.Each(ctx, append([][]string{table.UserKeys}, personNeeds...), l.addProfile); err != nil {
		return nil, err
	}
	if err := l.readVoters(ctx, voters, parties); err != nil {
		return nil, err
	}
	l.labelMatches()
	remedy := fmt.Sprintf("write names and counties alike in both files (it has %.80q, and the voters have %.80q), %s",
		l.firstProfile, l.firstVoter, partyRemedy)
	if err := l.profiles.Require(1, remedy); err != nil {
		return nil, err
	}
	f := run.NewFinding(namePrefix+"voters", "Users against the voter file", true)
	classify(f, l.profiles, parties.Centre)
	f.AddMatching(l.profiles.Matching, l.voters)
	f.Notef("A match needs a first name, last name and county that occur once in each file, " +
		"ignoring case, accents and punctuation. People with rare names who use them online are over-represented, " +
		"and a namesake can still be matched.")
	if withMatches {
		f.Exports = append(f.Exports, finding.Export{
			Name:    "matches",
			Columns: slices.Concat(finding.Texts("user", "side"), finding.Counts("voter_row"), finding.Reals("theta")),
			Fill:    l.writeMatches,
		})
	}
	return f, nil
}

// addProfile keeps unscored profiles too, since they also make a name ambiguous.
func (l *linkage) addProfile(r results.Row) error {
	if l.firstProfile == "" {
		l.firstProfile = describePerson(r)
	}
	user, outcome, err := l.profiles.Finder.Find(r)
	key, state, ok := identify(r)
	if !ok {
		l.profiles.Rows[noName]++
		return err
	}
	profile := xxh3.HashString(r.Text(table.UserKeys...))
	i, known := l.index[key]
	if !known {
		i = int32(len(l.people))
		l.index[key] = i
		l.people = append(l.people, person{profile: profile, state: state, user: -1})
	}
	p := &l.people[i]
	if p.profile != profile {
		p.severalProfiles = true
	}
	if outcome == finding.Matched {
		p.user = int32(user)
		p.scoredRows++
	} else {
		l.profiles.Rows[outcome]++
	}
	return err
}

func (l *linkage) readVoters(ctx context.Context, in results.Input, parties Parties) error {
	sideOf := parties.reader()
	var row int32
	_, err := in.Each(ctx, append([][]string{{parties.Column}}, personNeeds...), func(r results.Row) error {
		row++
		if row == 1 {
			l.firstVoter = describePerson(r)
		}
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
			p.voters++
			p.voterRow = row
			p.side = s
			p.noParty = outcome == finding.NoValue
			p.statesDiffer = state != 0 && p.state != 0 && state != p.state
		}
		return nil
	})
	return err
}

func (p person) outcome() finding.Outcome {
	switch {
	case p.severalProfiles:
		return sharedProfile
	case p.voters == 0:
		return noVoter
	case p.voters > 1:
		return sharedVoter
	case p.user < 0:
		return unusedProfile
	case p.statesDiffer:
		return otherState
	case p.noParty:
		return "the voter has no party"
	case p.side == 0:
		return neitherSide
	}
	return finding.Matched
}

// labelMatches gives each matched user their voter's side, and counts both files' outcomes.
func (l *linkage) labelMatches() {
	for _, p := range l.people {
		outcome := p.outcome()
		l.voters.Rows[outcome] += int(p.voters)
		if outcome != finding.Matched {
			l.profiles.Rows[outcome] += int(p.scoredRows)
			continue
		}
		for range p.scoredRows {
			l.profiles.Set(int(p.user), p.side)
		}
	}
}

func (l *linkage) writeMatches(w table.Writer) error {
	matches := slices.DeleteFunc(l.people, func(p person) bool {
		return p.outcome() != finding.Matched || !l.profiles.Has(int(p.user))
	})
	slices.SortStableFunc(matches, func(a, b person) int { return cmp.Compare(a.user, b.user) })
	names := map[side]string{left: "left", right: "right"}
	for _, p := range matches {
		w.Text(l.profiles.Users.IDs.Bytes(int(p.user)))
		w.String(names[p.side])
		w.Number(float64(p.voterRow))
		w.Number(float64(l.profiles.Users.Scores[p.user].Theta))
	}
	return nil
}
