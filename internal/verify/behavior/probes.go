package behavior

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/verify/ledger"
)

// UnknownResult is recorded for a probe that timed out or was skipped. It is never compared.
const UnknownResult = "?"

// Once a rule exceeds either limit, its remaining probes are skipped.
const (
	maxTimeoutsPerRule = 6
	maxDurationPerRule = 2 * time.Second
)

// Probes holds a book's calls, and the variants of each with nearby inputs.
type Probes struct {
	rules  *rule.Set
	calls  []call
	probes []probe
}

type call struct {
	source.Call
	document int
	// runs holds indexes into Probes.probes.
	runs [][]int
}

type probe struct {
	source.Probe
	call, run int
}

// NewProbes collects the calls of each document's chapters. A call that several documents make belongs to the first.
func NewProbes(rules *rule.Set, documents [][]*source.Expanded) *Probes {
	t, seen, callCounts := &Probes{rules: rules}, map[string]bool{}, map[string]int{}
	for document, chapters := range documents {
		for _, chapter := range chapters {
			for _, c := range chapter.Uses.Calls {
				if !seen[c.Text] && callCounts[c.Rule] < expand.MaxCallsPerRule {
					seen[c.Text] = true
					callCounts[c.Rule]++
					t.addCall(call{Call: c, document: document})
				}
			}
		}
	}
	return t
}

func (t *Probes) addCall(c call) {
	for run, probes := range c.ListNearbyProbes() {
		c.runs = append(c.runs, nil)
		for _, nearby := range probes {
			c.runs[run] = append(c.runs[run], len(t.probes))
			t.probes = append(t.probes, probe{nearby, len(t.calls), run})
		}
	}
	t.calls = append(t.calls, c)
}

// An AttemptFunc runs the probes after the last of timedOutIndexes, and returns their results up to the next timeout.
type AttemptFunc func(timedOutIndexes []int) (results []string)

// RunAll returns the result of every probe, calling attempt again after each timeout.
func (t *Probes) RunAll(attempt AttemptFunc) (results []string) {
	for timedOutIndexes := []int(nil); len(results) < len(t.probes); {
		if results = append(results, attempt(timedOutIndexes)...); len(results) < len(t.probes) {
			timedOutIndexes, results = append(timedOutIndexes, len(results)), append(results, UnknownResult)
		}
	}
	return results
}

// CanStop reports whether a probe that times out can be interrupted without ending the process.
func (t *Probes) CanStop() bool {
	return t.rules == nil || t.rules.Watchdog != nil || len(t.probes) == 0
}

// RunUntilTimeout runs the probes after the last of timedOutIndexes in this process, and passes each result to report.
// A rule that cannot be interrupted is allowed only one timeout, unless isSubprocess is set.
func (t *Probes) RunUntilTimeout(timedOutIndexes []int, isSubprocess bool, report func(result string)) {
	from, maxTimeouts := 0, 1
	if isSubprocess || t.CanStop() {
		maxTimeouts = maxTimeoutsPerRule
	}
	timeoutCounts, durations := map[string]int{}, map[string]time.Duration{}
	for _, i := range timedOutIndexes {
		timeoutCounts[t.calls[t.probes[i].call].Rule]++
		from = i + 1
	}
	var finished atomic.Bool
	defer finished.Store(true)
	tabulate.RunWithLimits(t.rules, tabulate.ProbeLimits, len(t.probes)-from, func(i int) bool {
		current := t.probes[from+i]
		name := t.calls[current.call].Rule
		// The rest of the run that timed out is skipped, because its inputs are further in the same direction.
		if timeoutCounts[name] >= maxTimeouts || durations[name] > maxDurationPerRule ||
			from > 0 && current.call == t.probes[from-1].call && current.run == t.probes[from-1].run {
			report(UnknownResult)
			return true
		}
		start := time.Now()
		result, returned := current.Result()
		if durations[name] += time.Since(start); returned && !finished.Load() {
			report(result)
		}
		return returned
	})
}

// GetDocumentResults returns a document's part of the results, in order of call.
func (t *Probes) GetDocumentResults(document int, results []string) (records []ledger.ProbeResults) {
	for _, c := range t.calls {
		if c.document != document {
			continue
		}
		record := ledger.ProbeResults{Call: c.Text}
		for _, run := range c.runs {
			record.Results = append(record.Results, results[run[0]:run[len(run)-1]+1])
		}
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b ledger.ProbeResults) int { return strings.Compare(a.Call, b.Call) })
	return records
}

// Change is a rule that gives other results than it did.
type Change struct {
	// Call is the call that the book makes, in the document whose index is Document.
	source.Call
	Document int
	// Example is a nearby call. Was is "" if the ledger has only a hash of its result.
	Example, Was, Now string
	// BookCallUnchanged is set if the book's own call still gives what it did.
	BookCallUnchanged bool
}

// GetPublishedResults returns the published result of each probe, or UnknownResult.
func (t *Probes) GetPublishedResults(published []ledger.ProbeResults) []string {
	results := slices.Repeat([]string{UnknownResult}, len(t.probes))
	byCall := map[string][]string{}
	for _, record := range published {
		byCall[record.Call] = slices.Concat(record.Results...)
	}
	for _, c := range t.calls {
		if last := c.runs[len(c.runs)-1]; len(byCall[c.Text]) == last[len(last)-1]+1-c.runs[0][0] {
			copy(results[c.runs[0][0]:], byCall[c.Text])
		}
	}
	return results
}

// Verify reruns each probe that has a known result in results, and returns one Change for each rule that differs.
func (t *Probes) Verify(results []string) (changes []Change) {
	now := make([]string, len(t.probes))
	timedOutIndex := tabulate.RunWithLimits(t.rules, tabulate.DefaultLimits, len(t.probes),
		func(i int) (returned bool) {
			if results[i] == UnknownResult {
				return true
			}
			now[i], returned = t.probes[i].Result()
			return returned
		})
	for i, current := range t.probes[:min(timedOutIndex+1, len(t.probes))] {
		result := "it does not return"
		if i < timedOutIndex {
			result = now[i]
		}
		if results[i] == UnknownResult || ledger.MatchesResult(results[i], result) {
			continue
		}
		c := t.calls[current.call]
		bookCallIndex := c.runs[0][0]
		change := Change{Call: c.Call, Document: c.document, Example: current.String(), Now: result}
		change.BookCallUnchanged = bookCallIndex != i &&
			ledger.MatchesResult(results[bookCallIndex], now[bookCallIndex])
		if !ledger.IsHashedResult(results[i]) {
			change.Was, change.Now = trimEqualParts(results[i], result)
		}
		switch earlier := slices.IndexFunc(changes, func(other Change) bool { return other.Rule == c.Rule }); {
		case earlier < 0:
			changes = append(changes, change)
		case change.BookCallUnchanged && !changes[earlier].BookCallUnchanged:
			changes[earlier] = change
		}
	}
	return changes
}
