package mutate

import (
	"fmt"
	"slices"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/diag"
)

// Verdict classifies the result of checking a mutant.
type Verdict string

// The verdicts. Only Noticed shows that the book tests the rule.
const (
	Noticed  Verdict = "noticed"
	Survived Verdict = "survived"
	NeverRun Verdict = "survived, never run"
	// TextOnly means that a golden differs or lint fails, although no figure, behavior or assertion changed.
	TextOnly Verdict = "changed only text"
	// BuildFailed means a build error, a crash or a timeout.
	BuildFailed Verdict = "stopped the book from building"
	// Invalid means that the mutant does not compile. It is not counted.
	Invalid Verdict = "did not compile"
)

func classifyMutant(builder build.Builder, bookPaths []string) Verdict {
	report := check.Run(builder, bookPaths, check.Options{SkipLayout: true, StopAtChange: true})
	diagnostics := slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity != diag.Error
	})
	switch {
	case len(diagnostics) == 0:
		return Survived
	case slices.ContainsFunc(diagnostics, isNoticed):
		return Noticed
	case slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Code == "" }):
		return BuildFailed
	}
	return TextOnly
}

// isNoticed excludes a figure that has only moved, since it prints the same value.
func isNoticed(d diag.Diagnostic) bool {
	return check.IsChangeCode(d.Code) && d.Code != check.CodeMoved
}

func (g *game) newBaselineError() error {
	return fmt.Errorf("the book fails its check before anything is changed; run rulebook check %s", g.bookPaths[0])
}
