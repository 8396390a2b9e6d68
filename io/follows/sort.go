package follows

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/perch/perch/internal/radix"
	"github.com/perch/perch/model"
)

// keyed is an id's number with eight of its bytes as a key, so that sorting seldom
// has to read the id itself.
type keyed = radix.Item[uint32]

// sortIDs sorts ids whose first depth bytes are known to be the same: by their
// next eight bytes, and then each run of equal keys by the eight after those.
func sortIDs(ids *model.IDs, order []keyed, depth int) {
	longest := 0
	for i := range order {
		id := ids.Bytes(int(order[i].Value))
		key := firstEight(id[min(depth, len(id)):])
		order[i].High = uint32(key >> 32)
		order[i].Low = uint32(key)
		longest = max(longest, len(id))
	}
	if longest <= depth { // they differ at most in trailing zero bytes
		slices.SortFunc(order, func(a, b keyed) int {
			return bytes.Compare(ids.Bytes(int(a.Value)), ids.Bytes(int(b.Value)))
		})
		return
	}
	radix.Sort(order)
	sortRuns(ids, order, depth+8)
}

// firstEight returns the first eight bytes of text as a number, with zeros for those that it lacks.
func firstEight(text []byte) (key uint64) {
	if len(text) >= 8 {
		return binary.BigEndian.Uint64(text)
	}
	for i, b := range text {
		key |= uint64(b) << (56 - 8*i)
	}
	return key
}

// sortRuns calls sortIDs for each run of equal keys, on all cores.
func sortRuns(ids *model.IDs, order []keyed, depth int) {
	var others sync.WaitGroup
	for len(order) > radix.Many {
		share := order[:endOfRun(order, radix.Many)]
		order = order[len(share):]
		others.Go(func() { sortRunsInTurn(ids, share, depth) })
	}
	sortRunsInTurn(ids, order, depth)
	others.Wait()
}

func sortRunsInTurn(ids *model.IDs, order []keyed, depth int) {
	for len(order) > 0 {
		run := order[:endOfRun(order, 0)]
		order = order[len(run):]
		if len(run) > 1 {
			sortIDs(ids, run, depth)
		}
	}
}

// endOfRun returns the first index after i that has another key.
func endOfRun(order []keyed, i int) int {
	key := order[i].Key()
	for i < len(order) && order[i].Key() == key {
		i++
	}
	return i
}
