package follows

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/perch/perch/internal/radix"
	"github.com/perch/perch/model"
)

func TestEnoughIDsForSeveralCoresAreSorted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var ids model.IDs
	want, order := make([]string, 5*radix.Many), make([]keyed, 5*radix.Many)
	for i := range want {
		// The first eight bytes make one huge run, many short ones, and some of a single id.
		prefix := []string{"did:plc:", fmt.Sprintf("%08d", rng.IntN(5000)), ""}[i%3]
		want[i] = fmt.Sprint(prefix, rng.Uint64()>>rng.IntN(64))
		ids.AppendString(want[i])
		order[i].Value = uint32(i)
	}
	slices.Sort(want)
	sortIDs(&ids, order, 0)
	sorted := inOrder(&ids, order)
	for i, id := range want {
		if sorted.At(i) != id {
			t.Fatalf("id %d is %s, want %s", i, sorted.At(i), id)
		}
	}
}
