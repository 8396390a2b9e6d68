// Package echo measures how far retweets stay among people on one side.
package echo

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/source"
)

// tileSize is the side of the heat map's squares, on the scale.
const tileSize = 0.25

type topicDay struct {
	topic string
	day   day
}

// tally holds all that is counted as the interactions stream by.
type tally struct {
	all     mixing
	byTopic map[string]*mixing
	// byDay has the topic "" for all of a day's interactions.
	byDay map[topicDay]*mixing
	// tiles is keyed by the retweeter's and the author's position, in tiles.
	tiles map[[2]int]float64
}

func entry[K comparable](sums map[K]*mixing, key K) *mixing {
	if sums[key] == nil {
		sums[key] = &mixing{}
	}
	return sums[key]
}

func (t *tally) add(n *network, i interaction) {
	x, y := n.offset(i.from), n.offset(i.to)
	t.all.add(x, y, i.count)
	if i.topic != "" {
		entry(t.byTopic, i.topic).add(x, y, i.count)
	}
	if i.day != undated {
		entry(t.byDay, topicDay{"", i.day}).add(x, y, i.count)
	}
	if i.day != undated && i.topic != "" {
		entry(t.byDay, topicDay{i.topic, i.day}).add(x, y, i.count)
	}
	tile := func(v node) int { return int(math.Floor(float64(n.position(v)) / tileSize)) }
	t.tiles[[2]int{tile(i.from), tile(i.to)}] += i.count
}

// Measure reads a table of who retweeted whom. The right side lies above centre.
func Measure(ctx context.Context, run *results.Run, in results.Input, centre float64) (*finding.Finding, error) {
	users, err := run.Users(ctx)
	if err != nil {
		return nil, err
	}
	n := &network{run: run, users: users, centre: centre}
	t := &tally{byTopic: map[string]*mixing{}, byDay: map[topicDay]*mixing{}, tiles: map[[2]int]float64{}}
	matching, topics := finding.NewMatching(in.Path), results.Spellings{}
	digest, err := in.Each(ctx, [][]string{retweeterColumns, authorColumns}, func(r results.Row) error {
		i, outcome, err := n.read(r)
		if matching.Rows[outcome]++; outcome == finding.Matched {
			i.topic = topics.Of(i.topic)
			t.add(n, i)
			n.link(i.edge)
		}
		return err
	})
	if err := cmp.Or(err, matching.Require(1, "name retweeters and authors as the run names its users and accounts")); err != nil {
		return nil, err
	}

	f := run.NewFinding("echo", "Echo chambers", true)
	t.tabulate(f)
	f.AddMatching(matching)
	f.Exports = append(n.gephi(), t.heatTable())
	f.Figures = append(append(f.Figures, t.heatMap(centre)), t.breakdowns()...)
	f.Notef("The right side lies above %g. An account stands at its φ, and anyone else at their θ. random is the share that would stay within a side "+
		"(or cross) if retweeters and authors were paired by chance. polarisation is (within − random) / (1 − random), "+
		"r the correlation of the two positions, and extremity the retweeters' mean distance from the centre.", centre)
	if slices.ContainsFunc(run.Record.Inputs, func(d source.Digest) bool { return d.SHA256 == digest.SHA256 }) {
		f.Notef("The scale was fitted to these same interactions, which overstates how far they stay within a side. Fit it to follows to test that.")
	}
	return f, nil
}

var mixingColumns = slices.Concat(finding.Counts("interactions"), finding.Reals("within", "random", "polarisation", "r", "extremity"))

func (m *mixing) row(labels ...any) []any {
	return append(labels, m.total(), m.within(), m.random(), m.polarisation(), m.correlation(), m.extremity/m.total())
}

// topics returns the topics, the largest first.
func (t *tally) topics() []string {
	return slices.SortedFunc(maps.Keys(t.byTopic), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.byTopic[b].total(), t.byTopic[a].total()), cmp.Compare(a, b))
	})
}

func (t *tally) days() []topicDay {
	return slices.SortedFunc(maps.Keys(t.byDay), func(a, b topicDay) int { return cmp.Or(cmp.Compare(a.topic, b.topic), cmp.Compare(a.day, b.day)) })
}

func (t *tally) tabulate(f *finding.Finding) {
	f.NewTable("summary", "The share that stays within a side", mixingColumns).Add(t.all.row()...)
	sides := f.NewTable("sides", "The share that crosses, by the retweeter's side",
		finding.Texts("side"), finding.Counts("interactions", "crossing"), finding.Reals("cross_rate", "random", "ratio"))
	for side, name := range sideNames {
		sent, crossing, random := t.all.sent(side), t.all.flow[side][1-side], t.all.received(1-side)/t.all.total()
		sides.Add(name, sent, crossing, crossing/sent, random, crossing/sent/random)
	}
	if len(t.byTopic) > 0 {
		topics := f.NewTable("topics", "By topic", finding.Texts("topic"), mixingColumns)
		for _, topic := range t.topics() {
			topics.Add(t.byTopic[topic].row(topic)...)
		}
	}
	if len(t.byDay) > 0 {
		days := f.NewTable("days", "By day in UTC, for all topics and then for each", finding.Texts("topic", "day"), mixingColumns)
		for _, key := range t.days() {
			days.Add(t.byDay[key].row(key.topic, key.day.String())...)
		}
	}
}
