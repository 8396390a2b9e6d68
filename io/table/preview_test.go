package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/source"
)

func TestAPreviewComesFirstAndChangesNoRowLineOrError(t *testing.T) {
	for _, rows := range []int{PreviewRows - 1, PreviewRows, 3*PreviewRows + 5} {
		for _, ending := range []string{"", "a\"b,1\n", "a,1,2\n", "8.7E+17,1\nlater\"fault,1\n"} {
			var text strings.Builder
			text.WriteString("user,n\n")
			for i := range rows {
				fmt.Fprintf(&text, "u%d,%d\n\n", i, i)
			}
			path := testkit.WriteFile(t, t.TempDir(), "users.csv", text.String()+ending)
			var shown []string
			read := func(s Schema) (seen []string) {
				_, err := s.Read(t.Context(), path, source.Options{}, func(r Record) error {
					if s.Preview != nil && !slices.Contains(shown, r.Cells[0]) {
						t.Errorf("%s was not previewed", r.Cells[0])
					}
					seen = append(seen, r.Errorf("%q", r.Cells).Error())
					_, err := r.ID("user")
					return err
				})
				return append(seen, fmt.Sprint(err))
			}
			want := read(Schema{})
			got := read(Schema{Preview: func(header *Header, rows [][]string) {
				for _, row := range rows {
					shown = append(shown, header.Value(row, "user"))
				}
			}})
			if len(want) <= rows || !slices.Equal(got, want) {
				t.Errorf("%d rows and %q are read as\n%q, want\n%q", rows, ending, got, want)
			}
		}
	}
}
