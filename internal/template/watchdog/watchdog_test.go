package watchdog

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

var shortLimits = Limits{Timeout: 10 * time.Millisecond, MaxMemory: 1 << 40}

func TestInterruptedCallDoesNotAffectTheNext(t *testing.T) {
	t.Parallel()
	var isInterrupted atomic.Bool
	w := New(shortLimits, func(error) { isInterrupted.Store(true) })
	var first, second error
	err := w.Supervise(func() {
		first = w.Call(func() {
			for !isInterrupted.Load() {
				_ = w.Call(func() {}) // A nested call does not restart the clock.
			}
		})
		second = w.Call(func() {})
	})
	if err != nil || !errors.Is(first, ErrLimitExceeded) || second != nil {
		t.Errorf("got %v, %v and %v", err, first, second)
	}
}

func TestUninterruptibleCallIsAbandoned(t *testing.T) {
	t.Parallel()
	w, release := New(shortLimits, nil), make(chan struct{})
	defer close(release)
	err := w.Supervise(func() {
		_ = w.Call(func() { <-release })
		panic("an abandoned call returned")
	})
	if !errors.Is(err, ErrLimitExceeded) {
		t.Errorf("got %v", err)
	}
	if err := w.Call(func() { t.Error("a later call ran") }); !errors.Is(err, ErrLimitExceeded) {
		t.Errorf("a later call gave %v", err)
	}
}

func TestTimeBetweenCallsIsNotLimited(t *testing.T) {
	t.Parallel()
	if err := New(shortLimits, nil).Supervise(func() { time.Sleep(5 * shortLimits.Timeout) }); err != nil {
		t.Error(err)
	}
}
