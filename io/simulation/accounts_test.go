package simulation

import (
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
)

func TestEachFittedAccountIsReadOnce(t *testing.T) {
	const content = "Screen Name;phi;alpha;party\nann;-1,5;0,25;D\nthin;NA;;D\nbob;1;0;NA\nann;-1,5;0,25;D\n"
	got, err := ReadAccounts(t.Context(), testkit.WriteFile(t, t.TempDir(), "a.csv", content), false)
	testkit.Must(t, err)
	want := []model.AccountEstimate{{Account: "ann", Phi: -1.5, Alpha: 0.25, Party: "D"}, {Account: "bob", Phi: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	_, err = ReadAccounts(t.Context(), testkit.WriteFile(t, t.TempDir(), "a.csv", content+"bob;2;0;R\n"), false)
	if err == nil || !strings.Contains(err.Error(), "a.csv:6: bob has other values") {
		t.Errorf("got %v", err)
	}
}
