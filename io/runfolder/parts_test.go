package runfolder

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// savedParts returns 20 parts of 50 users, each of whom has their number for θ.
func savedParts(t *testing.T) Parts {
	t.Helper()
	p := Parts{To: 20, Size: 50, dir: t.TempDir(), key: "0", users: 1000, numbers: UserLayout{}.numbers()}
	follows, scores := &model.Follows{Starts: make([]uint32, p.users+1)}, make([]model.Score, p.users)
	for user := range scores {
		follows.Users.AppendString(fmt.Sprint("u", user))
		scores[user].Theta = float32(user)
	}
	for part := range p.Len() {
		testkit.Must(t, p.Write(part, follows, p.FirstUser(part), scores[p.FirstUser(part):p.FirstUser(part+1)]))
	}
	return p
}

func TestPartsAreWrittenAndSeenInOrder(t *testing.T) {
	var out bytes.Buffer
	var seen []float32
	w := table.NewWriter(&out, table.CSVFormat, UserLayout{}.Columns())
	testkit.Must(t, savedParts(t).writeTable(t.Context(), w, UserLayout{}, func(_ []byte, _ int, s *model.Score) {
		seen = append(seen, s.Theta)
	}))
	testkit.Must(t, w.Close())
	lines := strings.Fields(out.String())[1:]
	if len(lines) != 1000 || len(seen) != 1000 || !slices.IsSorted(seen) {
		t.Fatalf("%d rows were written, and these seen: %v", len(lines), seen)
	}
	for user, line := range lines {
		if !strings.HasPrefix(line, fmt.Sprintf("u%d,0,%d.0000,", user, user)) {
			t.Fatalf("row %d is %s", user, line)
		}
	}
}

func TestADamagedPartOrAFailedWriteFailsTheTable(t *testing.T) {
	p := savedParts(t)
	file, err := os.CreateTemp(t.TempDir(), "")
	testkit.Must(t, err)
	write := func() error {
		w := table.NewWriter(file, table.CSVFormat, UserLayout{}.Columns())
		return p.writeTable(t.Context(), w, UserLayout{}, func([]byte, int, *model.Score) {})
	}
	testkit.Must(t, os.Truncate(p.path(7), 100))
	if err := write(); err == nil || !slices.Equal(p.Missing(), []int{7}) {
		t.Errorf("got %v, with the parts %v missing", err, p.Missing())
	}
	testkit.Must(t, file.Close())
	if err := write(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
