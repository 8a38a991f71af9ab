package rulebooktest

import (
	"fmt"
	"strings"
	"testing"

	"rulebook"
)

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Error(args ...any) { r.failure += fmt.Sprint(args...) }

func TestCheckFailsOnlyWhenAFigureIsStale(t *testing.T) {
	for metersPerDie, expected := range map[int]string{
		3: "", 5: "-A fall of 30 m does 10 dice of damage.\n+A fall of 30 m does 6 dice of damage.",
	} {
		r := &recorder{TB: t}
		Check(r, "../testdata/cliffs", rulebook.Game{Name: "cliffs", Rules: map[string]any{"fallDice": func(m int) int {
			return m / metersPerDie
		}}})
		if (expected == "") != (r.failure == "") || !strings.Contains(r.failure, expected) {
			t.Errorf("a die every %d m: got %q", metersPerDie, r.failure)
		}
	}
}
