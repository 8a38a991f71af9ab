package analysis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
	"rulebook/internal/verify/figure"
)

// Diagnostic is one of check's diagnostics.
type Diagnostic = diag.Diagnostic

// checkResult is the outcome of check for one Version. It is immutable.
type checkResult struct {
	version     Version
	diagnostics []Diagnostic
	directories []string
	documents   []check.Document
}

// checkBook returns the cached result if it is for the request's version.
func (a *analyzer) checkBook(request Request) *checkResult {
	a.checkMu.Lock()
	defer a.checkMu.Unlock()
	if a.lastCheck != nil && a.lastCheck.version == request.Version {
		return a.lastCheck
	}
	builder := a.compiler.NewBuilder(request.Overlays)
	report := check.Run(builder, []string{a.bookPath}, check.Options{})
	result := &checkResult{
		version: request.Version, documents: report.Documents, diagnostics: a.listDiagnostics(report),
	}
	for _, file := range builder.Snapshot.ListAccessed(0) {
		result.directories = append(result.directories, filepath.Dir(file))
	}
	for _, book := range report.Books {
		a.lastBook.Store(book)
		result.directories = append(result.directories, workspace.RealPath(book.Plan.GoldenDir()))
	}
	result.directories = slices.Compact(result.directories)
	a.lastCheck = result
	return result
}

// listDiagnostics returns those of report. Where check groups changed figures under one diagnostic, it adds one for
// each
// of the others, so that every stale figure is marked in the editor.
func (a *analyzer) listDiagnostics(report *check.Report) []Diagnostic {
	diagnostics := slices.Clone(report.Diagnostics)
	isReported := map[diag.Pos]bool{}
	for i := range diagnostics {
		d := &diagnostics[i]
		if isReported[d.Pos] = true; d.Pos.File == "" {
			d.Pos = diag.Start(filepath.ToSlash(filepath.Join(a.bookPath, configName)))
		}
		d.Message = strings.ReplaceAll(d.Message, filepath.ToSlash(a.bookPath)+"/", "")
	}
	for _, document := range report.Documents {
		for _, change := range document.Changes {
			if change.Kind == figure.Changed && !isReported[change.New.Pos] {
				isReported[change.New.Pos] = true
				diagnostics = append(diagnostics, diag.Errorf(change.New.Pos, "%s: %s: was %s, now %s",
					document.Name, change.New.Name(), change.Old.Value, change.New.Value).WithCode(check.CodeChanged))
			}
		}
	}
	return diagnostics
}

// confirmSentence updates the goldens from the saved files. The response has a diagnostic if that fails.
func (a *analyzer) confirmSentence(request Request) (response Response) {
	pos := request.Range.Start
	options := check.Options{
		Update: true, SkipLayout: true, Confirm: []string{fmt.Sprintf("%s:%d", pos.File, pos.Line)},
	}
	report := check.Run(build.Builder{Games: a.compiler.Games, Program: request.Executable},
		[]string{a.bookPath}, options)
	for _, d := range report.Diagnostics {
		if d.Severity == diag.Error && (len(report.Updated) == 0 || d.Pos.File == "") {
			response.Diagnostics = append(response.Diagnostics, d)
		}
	}
	return response
}
