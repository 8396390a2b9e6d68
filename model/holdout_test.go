package model

import (
	"fmt"
	"testing"
)

func TestAFingerprintIsPinnedAndIgnoresSpelling(t *testing.T) {
	for _, id := range []string{"alice", "@Alice"} {
		if got := FingerprintOf([]byte(id)); got != 2181169507 {
			t.Errorf("%s has the fingerprint %d", id, got)
		}
	}
}

func TestAHoldoutHasItsShareAndEverySmallerOne(t *testing.T) {
	held := 0
	for user := range 100_000 {
		id := fmt.Append(nil, user)
		if Holdout(0.2).Has(id) {
			held++
		} else if Holdout(0.1).Has(id) {
			t.Fatalf("%s is in the smaller holdout alone", id)
		}
	}
	if held < 19_500 || held > 20_500 { // four sds
		t.Errorf("%d users are held out", held)
	}
}
