package echo

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/table"
)

// Columns lists the usual names of the columns that Measure reads.
var Columns = []string{"retweeter", "author", "count", "topic", "date"}

var (
	retweeterColumns = slices.Concat(
		[]string{"retweeter", "retweeter_id", "user", "user_id", "screen_name", "source", "from", "from_id"},
		table.FollowerKeys, table.IDKeys, table.HandleKeys)
	authorColumns = slices.Concat([]string{
		"author", "retweeted", "retweeted_id", "account", "target", "to", "to_id",
		"retweet_user_id", "retweet_screen_name", "author_id",
	}, table.FollowedKeys)
	topicColumns = []string{"topic", "hashtag"}
	dateColumns  = []string{"date", "day", "created_at", "timestamp", "time"}
)

// day counts days from 1 January 1970, in UTC.
type day int32

const (
	undated     day = math.MinInt32
	secondsADay     = 24 * 60 * 60
)

func (d day) String() string { return time.Unix(int64(d)*secondsADay, 0).UTC().Format(time.DateOnly) }

// interaction is a row of the file.
type interaction struct {
	retweeter, author, topic string
	count                    uint32
	day                      day
}

// layout has the index of each column, or −1 if the file lacks it.
type layout struct{ retweeter, author, count, topic, date int }

func layoutOf(h *table.Header) layout {
	return layout{
		retweeter: h.Column(retweeterColumns...), author: h.Column(authorColumns...),
		count: h.Column(table.CountKeys...), topic: h.Column(topicColumns...), date: h.Column(dateColumns...),
	}
}

func (l layout) read(r results.Row) (i interaction, err error) {
	i.retweeter, err = r.IDAt(l.retweeter)
	if err != nil {
		return i, err
	}
	i.author, err = r.IDAt(l.author)
	if err != nil {
		return i, err
	}
	cell := cmp.Or(r.TextAt(l.count), "1")
	count, ok := table.Count(cell)
	if !ok {
		return i, r.Errorf("the count %q is not a whole number of 0 or more, with no thousands mark; "+
			"mend it, or rename the column if it is not a count", cell)
	}
	i.count = count
	i.topic = r.TextAt(l.topic)
	i.day, err = readDay(r, l.date)
	return i, err
}

// dateLayouts leave out 01/02/2024, which is two different days.
var dateLayouts = []string{
	time.DateOnly, time.RFC3339, time.DateTime,
	"2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 UTC",
	"2006-01-02 15:04", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07",
	time.RubyDate, "2006/1/2", "20060102", "2 Jan 2006", "Jan 2, 2006", "2 January 2006", "January 2, 2006",
}

func readDay(r results.Row, column int) (day, error) {
	cell := r.TextAt(column)
	if cell == "" {
		return undated, nil
	}
	// Unix time has 10 digits in seconds, and 3 more for each finer unit.
	if table.IsDigits(cell) && len(cell) >= 10 && len(cell)%3 == 1 {
		seconds, err := table.Number(cell[:10])
		return day(seconds / secondsADay), err
	}
	for _, form := range dateLayouts {
		if t, err := time.Parse(form, cell); err == nil {
			return day(math.Floor(float64(t.Unix()) / secondsADay)), nil
		}
	}
	return 0, r.Errorf("the date %q is ambiguous or no date; write it as 2024-01-31 or 2024-01-31T18:30:00Z", cell)
}
