package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
)

// An evaluator holds the state of one chapter's expansion, and evaluates its expressions.
type evaluator struct {
	lib            *Library
	localTemplates templates
	diagnostics    diag.List

	out       strings.Builder
	stepCount int
	// currentNode is where a call of a rule that never returns is reported.
	currentNode parse.Node
	// failureCount counts every failed action, including repeats at the same position.
	failureCount int

	// file is the source of the current template. variables are those in scope, innermost last.
	file      *source.File
	variables []variable
	// callers are the positions of the enclosing {{ template }} actions, outermost first.
	callers []diag.Pos

	indexes funcs.IndexCache

	uses source.Uses
	// recordedCalls is the set of call texts in uses.Calls, by rule name.
	recordedCalls map[string]map[string]bool
	// typedArguments is the set of nodes that uses.TypedArguments reports.
	typedArguments map[parse.Node]bool
	// markStartsLine is set after a mark at the start of a line. If the mark also ends the line, the line is omitted.
	markStartsLine bool
	// inSideFile is set while the chapter's side file runs.
	inSideFile bool
	// isTabulating is set in an evaluator that computes a rule's table. It stores an error in cause instead of
	// reporting it.
	isTabulating bool
	// isSampling is set while computing the one table row whose trace is recorded.
	isSampling bool
	cause      error
	// observe is set by Library.Inspect.
	observe func(Event) bool
}

type variable struct {
	name  string
	value value.Value
	// hasFailed is set if the action that assigned the variable failed.
	hasFailed bool
}

// findVariable returns the innermost variable called name, or nil if none is declared.
func (r *evaluator) findVariable(name string) *variable {
	for i := len(r.variables) - 1; i >= 0; i-- {
		if r.variables[i].name == name {
			r.stepCount += (len(r.variables) - i) / 64
			return &r.variables[i]
		}
	}
	return nil
}

func (r *evaluator) consumeSteps(n parse.Node, steps int) error {
	r.currentNode = n
	if r.stepCount += steps; r.stepCount > maxSteps {
		return r.abortChapter(n, "the chapter's templates run past the limit of %d steps", maxSteps)
	}
	select {
	case <-r.lib.Done:
		return r.abortChapter(n, "the build was stopped here")
	default:
		return nil
	}
}

func (r *evaluator) getActionPos(n parse.Node) diag.Pos {
	if n.Type() == parse.NodeText {
		return r.file.Pos(int(n.Position()))
	}
	return r.file.Pos(findActionStart(r.file.Text, int(n.Position())))
}

func (r *evaluator) abortChapter(n parse.Node, format string, args ...any) error {
	r.diagnostics.Errorf(r.getActionPos(n), format, args...)
	return errStop
}

// reportError records err at n, at most once per position, and returns errReported or errStop.
func (r *evaluator) reportError(n parse.Node, err error) error {
	if r.isTabulating {
		r.cause = err
		return errReported
	}
	diagnostic := diag.Errorf(r.file.Pos(findStartOffset(n)), "%v", err)
	if _, ok := errors.AsType[funcs.AssertionError](err); ok {
		diagnostic.Code = CodeAssert
	}
	if len(r.callers) > 0 {
		diagnostic.Message += fmt.Sprintf(" (in a template called from %s)", r.callers[0])
	}
	if !slices.ContainsFunc(r.diagnostics, func(existing diag.Diagnostic) bool {
		return existing.Pos == diagnostic.Pos && existing.Severity == diag.Error
	}) {
		r.diagnostics.Add(diagnostic)
	}
	if r.failureCount++; r.failureCount >= maxErrors {
		return r.abortChapter(n, "%d actions have failed, so the rest of the chapter was not run", maxErrors)
	}
	return errReported
}

// findStartOffset returns the offset at which node starts. The parser gives "$a.b" and ".a.b" the position of ".b".
func findStartOffset(node parse.Node) int {
	switch n := node.(type) {
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			return int(n.Pos) - len(n.Ident[0])
		}
	case *parse.FieldNode:
		if len(n.Ident) > 1 {
			return int(n.Pos) - len(n.Ident[0]) - 1
		}
	}
	return int(node.Position())
}
