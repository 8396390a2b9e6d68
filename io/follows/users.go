package follows

import (
	"math"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/model"
)

// noRow is the row of a user who is left out.
const noRow = math.MaxUint32

// sortUsers returns the users in order of id, and the row for each of the builder's numbers.
func (r *reader) sortUsers() (sorted model.IDs, rowOf []uint32) {
	merged := mergeUnicodeForms(r.users)
	mergeHandles(r.users, merged)
	r.Tally.Add(model.MergedUsers, len(merged))
	leftOut := r.usersToLeaveOut()
	ids := r.users.IDs
	r.users = nil
	debug.FreeOSMemory() // the index's, before sorting takes as much

	rowOf = make([]uint32, ids.Len())
	for user := range leftOut {
		rowOf[user] = noRow
	}
	order := make([]keyed, 0, ids.Len())
	for user := range ids.Len() {
		if _, gone := merged[user]; !gone && rowOf[user] != noRow {
			order = append(order, keyed{Value: uint32(user)})
		}
	}
	sortIDs(&ids, order, 0)

	var copying sync.WaitGroup
	copying.Go(func() { sorted = inOrder(&ids, order) })
	for row, user := range order {
		rowOf[user.Value] = uint32(row)
	}
	for user := range merged {
		rowOf[user] = rowOf[lastSpelling(merged, user)]
	}
	copying.Wait()
	return sorted, rowOf
}

func inOrder(ids *model.IDs, order []keyed) model.IDs {
	sorted := model.NewIDs(len(order), ids.Size())
	var numbers []int
	for group := range slices.Chunk(order, model.PrefetchGroup) {
		numbers = numbers[:0]
		for _, id := range group {
			numbers = append(numbers, int(id.Value))
		}
		ids.Prefetch(numbers)
		for _, number := range numbers {
			sorted.Append(ids.Bytes(number))
		}
	}
	return sorted
}

// lastSpelling follows a chain of merges to its end, as from @Ann to @ann to ann.
func lastSpelling(merged map[int]int, user int) int {
	for {
		into, ok := merged[user]
		if !ok {
			return user
		}
		user = into
	}
}

// usersToLeaveOut returns the numbers of those who opted out, and of those whose own
// list of follows stops before its end.
func (r *reader) usersToLeaveOut() map[int]bool {
	leftOut := map[int]bool{}
	leave := func(id string, reason model.Reason) {
		if user, ok := r.users.Lookup([]byte(id)); ok && !leftOut[user] {
			leftOut[user] = true
			r.Tally[reason]++
		}
	}
	for id := range r.optedOut {
		leave(id, model.OptedOutUsers)
	}
	for id, reachesEnd := range r.userLists {
		if !reachesEnd {
			leave(id, model.UnfinishedUsers)
		}
	}
	return leftOut
}

// mergeUnicodeForms maps each user whose id has its accents as separate characters, as
// macOS writes them, to the id in the usual form, NFC. It adds that if need be.
func mergeUnicodeForms(users *model.Index) map[int]int {
	merged := map[int]int{}
	if text, _ := users.IDs.Parts(); norm.NFC.QuickSpan(text) == len(text) {
		return merged
	}
	var others []int
	var composed model.IDs
	for user := range users.IDs.Len() {
		if id := users.IDs.Bytes(user); !norm.NFC.IsNormal(id) {
			others = append(others, user)
			composed.Append(norm.NFC.Bytes(id))
		}
	}
	for i, into := range users.Intern(&composed) {
		if int(into) != others[i] {
			merged[others[i]] = int(into)
		}
	}
	return merged
}

// mergeHandles maps each user written @Handle to the same user written Handle,
// handle or @handle, where there is one. An id with no @ may be case-sensitive,
// and is never changed.
func mergeHandles(users *model.Index, merged map[int]int) {
	for user := range users.IDs.Len() {
		id := users.IDs.Bytes(user)
		if id[0] != '@' {
			continue
		}
		other, ok := users.LookupHandle(id)
		if _, gone := merged[user]; ok && !gone && lastSpelling(merged, other) != user {
			merged[user] = other
		}
	}
}
