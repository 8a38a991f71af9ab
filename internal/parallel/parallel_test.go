package parallel

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestForVisitsEachNumberOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		visits := make([]int, count)
		For(count, func(i int) { visits[i]++ })
		if !slices.Equal(visits, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d numbers, the visits are %v", count, visits)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "broken\n") ||
			!strings.Contains(got, "parallel_test.go") {
			t.Errorf("got %q, want the cause and its stack", got)
		}
	}()
	Do(func() {}, func() { panic("broken") })
}
