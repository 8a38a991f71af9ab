// Package watchdog enforces limits on the time and memory of each call of a rule.
package watchdog

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	pollInterval = 5 * time.Millisecond
	// gracePeriod is how long an interrupted call may take to return before it is abandoned.
	gracePeriod = 500 * time.Millisecond
)

// Limits are the resources that one call may use.
type Limits struct {
	Timeout time.Duration
	// MaxMemory is the number of bytes by which the heap and the stacks may grow.
	MaxMemory int64
}

// ErrLimitExceeded matches the error of a call that exceeded its Limits.
var ErrLimitExceeded = errors.New("the rule exceeded")

// A Watchdog monitors calls that are made one at a time. A call that exceeds the limits is interrupted. If it cannot
// be, it is abandoned: it runs on in its goroutine, never returns to its caller, and every later call fails.
type Watchdog struct {
	interrupt func(cause error)
	// isSupervising is used only by the goroutine that makes the calls.
	isSupervising bool

	mutex  sync.Mutex
	limits Limits
	// depth is the number of nested calls in progress, and callCount the number of outermost calls started.
	depth, callCount int
	// violation is set when the call in progress has exceeded the limits.
	violation   error
	isAbandoned bool
}

// New returns a Watchdog. interrupt asks the call in progress to return, and is nil if that is impossible.
func New(limits Limits, interrupt func(cause error)) *Watchdog {
	return &Watchdog{limits: limits, interrupt: interrupt}
}

// Limits returns the current limits.
func (w *Watchdog) Limits() Limits {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.limits
}

// SetLimits replaces the limits, and returns the previous ones.
func (w *Watchdog) SetLimits(limits Limits) (previous Limits) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	previous, w.limits = w.limits, limits
	return previous
}

// Call runs call within the limits, and returns an error if it exceeded them. A nested call counts as part of the
// outer one. If the error is for an abandoned call, the caller must not read anything that call may write.
func (w *Watchdog) Call(call func()) (violation error) {
	if !w.isSupervising {
		var inner error
		if err := w.Supervise(func() { inner = w.Call(call) }); err != nil {
			return err
		}
		return inner
	}
	w.mutex.Lock()
	if w.depth++; w.depth == 1 {
		w.callCount++
	}
	w.mutex.Unlock()
	defer func() {
		w.mutex.Lock()
		isAbandoned := w.isAbandoned
		if w.depth--; w.depth == 0 && !isAbandoned {
			violation, w.violation = w.violation, nil
		}
		w.mutex.Unlock()
		if isAbandoned {
			select {} // The supervisor has returned, and now owns the caller's data.
		}
	}()
	call()
	return nil
}

// Supervise runs work, which may use Call many times at little cost, in a new goroutine. It returns an error only if
// a call had to be abandoned. work is then suspended inside that call forever.
func (w *Watchdog) Supervise(work func()) error {
	if w.isSupervising {
		work()
		return nil
	}
	if w.IsAbandoned() {
		return w.violation
	}
	w.isSupervising = true
	defer func() { w.isSupervising = false }()
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		work()
	}()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var usage callUsage
	for {
		select {
		case panicValue := <-done:
			if panicValue != nil {
				panic(panicValue)
			}
			return nil
		case <-ticker.C:
			if w.poll(&usage); w.IsAbandoned() {
				return w.violation
			}
		}
	}
}

// Exempt runs work inside a call, and restarts that call's measurement when it ends. work must enforce its own limits.
func (w *Watchdog) Exempt(work func()) {
	defer func(previous Limits) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.limits = previous
		w.callCount++
	}(w.SetLimits(Limits{Timeout: math.MaxInt64, MaxMemory: math.MaxInt64}))
	work()
}

// IsAbandoned reports whether a call has been abandoned.
func (w *Watchdog) IsAbandoned() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.isAbandoned
}

// callUsage measures one call from the first poll that finds it in progress.
type callUsage struct {
	callNumber, pollCount int
	startProcessorTime    time.Duration
	startMemory           int64
	// interruptedAt is the elapsed time at which the call was interrupted.
	interruptedAt time.Duration
}

func (w *Watchdog) poll(usage *callUsage) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.depth == 0 {
		return
	}
	if usage.callNumber != w.callCount {
		*usage = callUsage{
			callNumber: w.callCount, startProcessorTime: getProcessorTime(), startMemory: getMemoryInUse(),
		}
		return
	}
	// Polls are counted, because a suspended process misses them. An interpreted call cannot block, so processor time
	// is a second bound that keeps a busy machine from failing it.
	usage.pollCount++
	elapsed := time.Duration(usage.pollCount) * pollInterval
	if w.interrupt != nil {
		elapsed = min(elapsed, getProcessorTime()-usage.startProcessorTime)
	}
	switch {
	case w.violation != nil:
		w.isAbandoned = elapsed-usage.interruptedAt > gracePeriod
		return
	case w.exceedsMemory(usage):
		w.violation = fmt.Errorf("%w its memory limit of %d MB; look for a list or string that grows without bound",
			ErrLimitExceeded, w.limits.MaxMemory>>20)
	case elapsed > w.limits.Timeout:
		w.violation = fmt.Errorf("%w its timeout of %v; look for an infinite loop", ErrLimitExceeded, w.limits.Timeout)
	default:
		return
	}
	if usage.interruptedAt, w.isAbandoned = elapsed, w.interrupt == nil; !w.isAbandoned {
		w.interrupt(w.violation)
	}
}

func (w *Watchdog) exceedsMemory(usage *callUsage) bool {
	// Garbage does not count. But Go code that recurses forever could overflow its stack during a collection.
	if getMemoryInUse()-usage.startMemory > w.limits.MaxMemory && w.interrupt != nil {
		runtime.GC()
	}
	return getMemoryInUse()-usage.startMemory > w.limits.MaxMemory
}

func getMemoryInUse() int64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
