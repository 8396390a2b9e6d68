package model

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func listOf(texts ...string) (ids IDs) {
	for _, text := range texts {
		ids.AppendString(text)
	}
	return ids
}

func TestIndexNumbersIDsInOrderOfFirstAppearance(t *testing.T) {
	batches := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[a-e]{1,4}`), 2*PrefetchGroup+1, -1), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		index := NewIndex(IDs{})
		var seen []string
		for _, batch := range batches.Draw(t, "batches") {
			ids := listOf(batch...)
			for i, number := range index.Intern(&ids) {
				if !slices.Contains(seen, batch[i]) {
					seen = append(seen, batch[i])
				}
				if want := slices.Index(seen, batch[i]); int(number) != want {
					t.Fatalf("%s has the number %d, want %d", batch[i], number, want)
				}
			}
		}
		for want, id := range seen {
			if got, ok := index.Lookup([]byte(id)); !ok || got != want {
				t.Fatalf("%s is found at %d (%t), want %d", id, got, ok, want)
			}
		}
		if _, ok := index.Lookup([]byte("absent")); ok {
			t.Fatal("an absent id was found")
		}
	})
}

func TestIndexOfAListKeepsItsPositions(t *testing.T) {
	index := NewIndex(listOf("a", "", "a", "b"))
	for id, want := range map[string]int{"a": 0, "": 1, "b": 3} {
		if got, ok := index.Lookup([]byte(id)); !ok || got != want {
			t.Errorf("%q is found at %d (%t), want %d", id, got, ok, want)
		}
	}
}

func TestHandlesPreferTheSpellingThatKeepsTheirCase(t *testing.T) {
	spellings := []string{"@ann", "ann", "Ann"}
	for best := range spellings {
		if got, ok := NewIndex(listOf(spellings[:best+1]...)).LookupHandle([]byte("@Ann")); !ok || got != best {
			t.Errorf("among %v, @Ann is found at %d (%t)", spellings[:best+1], got, ok)
		}
	}
}

func TestPrefetchForetellsTheLookups(t *testing.T) {
	got := NewIndex(listOf("a", "", "b")).Prefetch([]string{"b", "absent", "", "a"})
	if want := []int{2, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
