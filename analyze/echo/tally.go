package echo

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
)

// tileSize is the side of the heat map's squares, on the scale.
const tileSize = 0.25

// topic sums up the interactions on one topic, or on all.
type topic struct {
	mixing
	name  string
	byDay map[day]*mixing
}

func newTopic(name string) *topic { return &topic{name: name, byDay: map[day]*mixing{}} }

func (t *topic) add(x, y, count float64, date day) {
	t.mixing.add(x, y, count)
	if date == undated {
		return
	}
	sums := t.byDay[date]
	if sums == nil {
		sums = &mixing{}
		t.byDay[date] = sums
	}
	sums.add(x, y, count)
}

func (t *topic) days() []day { return slices.Sorted(maps.Keys(t.byDay)) }

// tile is a square of the heat map: the retweeter's and the author's position, in tiles.
type tile [2]int32

// tally holds all that is counted as the interactions stream by.
type tally struct {
	// all has the name "".
	all *topic
	// byTopic is keyed by name, and byLabel by each spelling that the file has had.
	byTopic, byLabel map[string]*topic
	spellings        results.Spellings
	tiles            map[tile]float64
}

func newTally() *tally {
	return &tally{
		all: newTopic(""), byTopic: map[string]*topic{}, byLabel: map[string]*topic{},
		spellings: results.Spellings{}, tiles: map[tile]float64{},
	}
}

func (t *tally) add(n *network, e edge, label string, date day) {
	x, y := n.offset(e.from), n.offset(e.to)
	t.all.add(x, y, e.count, date)
	if about := t.topic(label); about != nil {
		about.add(x, y, e.count, date)
	}
	inTiles := func(v node) int32 { return int32(math.Floor(float64(n.position(v)) / tileSize)) }
	t.tiles[tile{inTiles(e.from), inTiles(e.to)}] += e.count
}

// topic returns the topic that a label stands for, or nil if it stands for none.
func (t *tally) topic(label string) *topic {
	if known, ok := t.byLabel[label]; ok {
		return known
	}
	name := t.spellings.Of(label)
	if name != "" && t.byTopic[name] == nil {
		t.byTopic[name] = newTopic(name)
	}
	t.byLabel[strings.Clone(label)] = t.byTopic[name]
	return t.byTopic[name]
}

// topics returns the topics, the largest first.
func (t *tally) topics() []*topic {
	return slices.SortedFunc(maps.Values(t.byTopic), func(a, b *topic) int {
		return cmp.Or(cmp.Compare(b.total(), a.total()), cmp.Compare(a.name, b.name))
	})
}

var mixingColumns = slices.Concat(
	finding.Counts("interactions"), finding.Reals("within", "random", "polarisation", "r", "extremity"))

// row returns the labels, followed by the cells under mixingColumns.
func (m *mixing) row(labels ...any) []any {
	return append(labels, m.total(), m.within(), m.random(), m.polarisation(), m.correlation(), m.extremity/m.total())
}

func (t *tally) tabulate(f *finding.Finding) {
	f.NewTable("summary", "The share that stays within a side", mixingColumns).Add(t.all.row()...)
	sides := f.NewTable("sides", "The share that crosses, by the retweeter's side", finding.Texts("side"),
		finding.Counts("interactions", "crossing"), finding.Reals("cross_rate", "random", "ratio"))
	for side, name := range sideNames {
		sent := t.all.sent(side)
		crossing := t.all.flow[side][1-side]
		random := t.all.received(1-side) / t.all.total()
		sides.Add(name, sent, crossing, crossing/sent, random, crossing/sent/random)
	}
	if len(t.byTopic) > 0 {
		topics := f.NewTable("topics", "By topic", finding.Texts("topic"), mixingColumns)
		for _, topic := range t.topics() {
			topics.Add(topic.row(topic.name)...)
		}
	}
	if len(t.all.byDay) > 0 {
		days := f.NewTable("days", "By day in UTC, for all topics and then for each",
			finding.Texts("topic", "day"), mixingColumns)
		t.all.addDays(days)
		for _, name := range slices.Sorted(maps.Keys(t.byTopic)) {
			t.byTopic[name].addDays(days)
		}
	}
}

func (t *topic) addDays(days *finding.Table) {
	for _, date := range t.days() {
		days.Add(t.byDay[date].row(t.name, date.String())...)
	}
}
