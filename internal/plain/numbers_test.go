package plain

import "testing"

func TestNumbersInProse(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Count(0, "user"), "0 users"}, {Count(1, "user"), "1 user"}, {Count(1200, "user"), "1,200 users"},
		{Signed(-1.234, 2), "−1.23"}, {Signed(-0.004, 2), "0.00"}, {Signed(1200, 0), "1,200"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
