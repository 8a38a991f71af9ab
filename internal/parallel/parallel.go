// Package parallel runs work on several goroutines. It re-raises a panic in the caller's goroutine, where a build can
// recover it.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Do runs tasks at the same time, and waits for them all.
func Do(tasks ...func()) {
	var (
		group   sync.WaitGroup
		failure atomic.Value
	)
	for _, task := range tasks {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				}
			}()
			task()
		})
	}
	group.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
}

// For calls work for each number below count, starting them in order.
func For(count int, work func(i int)) { ForWithLimit(runtime.GOMAXPROCS(0), count, work) }

// LargestFirst calls work for each item in descending order of size, so that no long job starts last.
func LargestFirst[T any](items []T, size func(T) int, work func(T)) {
	order, sizes := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		order[i], sizes[i] = i, size(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	For(len(items), func(i int) { work(items[order[i]]) })
}

// ForWithLimit is For with a bound on the calls in progress, for work that holds
// much memory.
func ForWithLimit(limit, count int, work func(i int)) {
	var startedCount atomic.Int64
	worker := func() {
		for i := int(startedCount.Add(1)); i <= count; i = int(startedCount.Add(1)) {
			work(i - 1)
		}
	}
	Do(slices.Repeat([]func(){worker}, min(count, limit))...)
}
