package rulebook

import (
	"context"
	"errors"
	"strings"

	"rulebook/internal/diag"
)

// Diagnostic is an error or a warning, with its position in the author's source.
type Diagnostic struct {
	// File is "" if the diagnostic has no position. Line and Column count from 1, and Column counts characters.
	File         string
	Line, Column int
	// Warning is set if the diagnostic does not fail the build or the check.
	Warning bool
	// Code names the kind of a check's finding, such as "roll-gap", or is "".
	Code    string
	Message string

	_ struct{} // Fields may be added.
}

// String gives the line that the command prints: "file:line:col: message".
func (d Diagnostic) String() string {
	diagnostic := diag.Errorf(diag.Pos{File: d.File, Line: int32(d.Line), Col: int32(d.Column)}, "%s", d.Message)
	if d.Warning {
		diagnostic.Severity = diag.Warning
	}
	return diagnostic.Error()
}

func convertDiagnostics(diagnostics diag.List) (list []Diagnostic) {
	for _, d := range diagnostics {
		list = append(list, Diagnostic{
			File: d.Pos.File, Line: int(d.Pos.Line), Column: int(d.Pos.Col),
			Warning: d.Severity == diag.Warning, Code: d.Code, Message: d.Message,
		})
	}
	return list
}

// newFailureError returns ctx's error if it was canceled, and otherwise an error with message.
func newFailureError(ctx context.Context, message string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return errors.New(strings.TrimSpace(message))
}
