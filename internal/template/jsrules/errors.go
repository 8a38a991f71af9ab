package jsrules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"rulebook/internal/diag"
)

// A ruleError is an error in the JavaScript rules. It is not a diag.Diagnostic, because it is reported at the position
// of the template action.
type ruleError struct {
	// pos is zero if the position is unknown.
	pos     diag.Pos
	message string
	// missingGlobal is the undefined name, if this is a ReferenceError.
	missingGlobal string
	// needsHost is set if the error is caused by a missing Foundry, browser or Node API.
	needsHost bool
	cause     error
}

func (f *ruleError) Unwrap() error { return f.cause }

func (f *ruleError) Error() string {
	if f.pos.File == "" {
		return f.message
	}
	return fmt.Sprintf("%s (at %s)", f.message, f.pos)
}

func (f *ruleError) getPosOr(defaultValue diag.Pos) diag.Pos {
	if f.pos.File == "" {
		return defaultValue
	}
	return f.pos
}

// convertError converts an error from goja to a ruleError.
func (e *engine) convertError(err error) *ruleError {
	//nolint:errorlint // An exception that wraps a ruleError has its own stack.
	if f, ok := err.(*ruleError); ok {
		return f
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return e.newErrorAtStack(overflow.Stack(),
			fmt.Sprintf("calls are nested past the limit of %d; look for infinite recursion", maxCallDepth))
	}
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return e.newErrorAtStack(interrupt.Stack(), fmt.Sprint(interrupt.Value()))
	}
	thrown, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		return &ruleError{message: err.Error()}
	}
	f := e.newErrorAtStack(thrown.Stack(), e.describeThrownValue(thrown.Value()))
	if rest, found := strings.CutPrefix(f.message, "ReferenceError: "); found {
		if name, found := strings.CutSuffix(rest, " is not defined"); found {
			f.missingGlobal, f.needsHost = name, explainMissingGlobal(name) != ""
			f.message += explainMissingGlobal(name)
		}
	}
	if name, found := strings.CutPrefix(f.message, "TypeError: Object has no member "); found &&
		slices.Contains(foundryMethods, strings.Trim(name, "'")) {
		f.message += "; Foundry VTT adds that to JavaScript, and is not running while a book is built, so add it in " +
			"the setup module"
		f.needsHost = true
	}
	return f
}

func explainMissingGlobal(global string) string {
	switch root, _, _ := strings.Cut(global, "."); {
	case slices.Contains(stubbedGlobals, root) || slices.Contains(worldStateGlobals, root):
		return "; " + getUnavailableHint(global)
	case slices.Contains(hostGlobals, global):
		return "; rules run with no browser or Node, and reach no file, network, timer or locale"
	}
	return ""
}

// maxMessageLength is the maximum number of characters shown of a thrown value.
const maxMessageLength = 500

// describeThrownValue returns a thrown value as one line. That may run its toString,
// which may fail in any way.
func (e *engine) describeThrownValue(thrown goja.Value) (text string) {
	defer func() {
		if recover() != nil {
			text = "threw a value that cannot be converted to a string"
		}
	}()
	if object, ok := thrown.(*goja.Object); ok && !e.hasCustomToString(object) {
		text = string(must(object.MarshalJSON()))
	} else {
		text = must(toText(thrown))
	}
	return fmt.Sprintf("%.*s", maxMessageLength, strings.Join(strings.Fields(strings.TrimPrefix(text, "Error: ")), " "))
}

// newErrorAtStack returns an error at the innermost frame of stack that is in the author's source.
func (e *engine) newErrorAtStack(stack []goja.StackFrame, message string) *ruleError {
	for _, frame := range stack {
		if frame.SrcName() != bundleName {
			continue
		}
		if pos, found := e.bundle.findSourcePos(frame.Position()); found {
			return &ruleError{pos: pos, message: message}
		}
	}
	return &ruleError{message: message}
}

// A valueDescription identifies a value in error messages.
type valueDescription struct {
	name string
	// pos is the position of the rule that returned the value.
	pos diag.Pos
}

func (s valueDescription) newError(problem string) *ruleError {
	return &ruleError{pos: s.pos, message: s.name + " is " + problem}
}

func (s valueDescription) withName(name string) valueDescription {
	return valueDescription{name: name, pos: s.pos}
}
