package tabulate

import (
	"time"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
)

var (
	// ProbeLimits apply to inputs that have never been tried, for which a rule may not terminate.
	ProbeLimits = watchdog.Limits{Timeout: 200 * time.Millisecond, MaxMemory: 64 << 20}
	// DefaultLimits apply to inputs for which a rule is known or claimed to return. They are far above ProbeLimits,
	// so that a slow machine passes what a fast one accepted.
	DefaultLimits = watchdog.Limits{Timeout: 5 * time.Second, MaxMemory: 256 << 20}
)

// RunWithLimits calls step with each index from 0 to count-1. It returns the first index for which step returns false
// or exceeds limits, or else count. A step that cannot be interrupted is left running, so the caller must not read
// what that step writes. rules may be nil.
func RunWithLimits(rules *rule.Set, limits watchdog.Limits, count int, step func(index int) bool) (index int) {
	monitor, runStep := watchdog.New(limits, nil), step
	if rules != nil && rules.Watchdog != nil {
		monitor = rules.Watchdog
		defer monitor.SetLimits(monitor.SetLimits(limits))
	} else {
		runStep = func(index int) (returned bool) {
			return monitor.Call(func() { returned = step(index) }) == nil && returned
		}
	}
	// If a call is abandoned, index is already that of its step.
	_ = monitor.Supervise(func() {
		for index < count && runStep(index) {
			index++
		}
	})
	return index
}
