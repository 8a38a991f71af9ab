// Package diag describes errors and warnings, with their positions in the author's source.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Pos is a position in an author's file, before expansion. Line and Col count from 1, and Col counts characters.
type Pos struct {
	File      string
	Line, Col int32
}

// Start returns the position for a diagnostic that concerns a whole file.
func Start(file string) Pos { return Pos{File: file, Line: 1, Col: 1} }

// Right returns the position n characters further along the line.
func (p Pos) Right(n int) Pos {
	p.Col += int32(n)
	return p
}

// After returns the position just after text, which starts at p.
func (p Pos) After(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Col = p.Line+int32(strings.Count(text, "\n")), 1
		text = text[last+1:]
	}
	return p.Right(utf8.RuneCountInString(text))
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Severity says whether a diagnostic stops the build.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one error or warning. It implements error, so a function that can fail only once need not return a
// List.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	// Code names the kind of a check's finding, such as "roll-gap". It is empty for other diagnostics.
	Code    string
	Message string
	// Advisory marks a finding that fails check only in a book with up-to-date goldens.
	Advisory bool
	// Hint marks a finding that rests on a guess, and so never fails check.
	Hint bool
}

// Errorf makes a diagnostic that stops the build.
func Errorf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Warnf makes a diagnostic that lets the build go on.
func Warnf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Severity: Warning, Message: fmt.Sprintf(format, args...)}
}

// From returns the diagnostic that err wraps, or else an error at pos with err's message.
func From(pos Pos, err error) Diagnostic {
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return d
	}
	return Errorf(pos, "%v", err)
}

// WithCode returns d as a finding of the named kind.
func (d Diagnostic) WithCode(code string) Diagnostic {
	d.Code = code
	return d
}

// Error formats d as "file:line:col: message".
func (d Diagnostic) Error() string {
	message := d.Message
	if d.Severity == Warning {
		message = "warning: " + message
	}
	if d.Pos.File == "" {
		return message
	}
	return d.Pos.String() + ": " + message
}

// List collects diagnostics, so that one run reports them all.
type List []Diagnostic

// Add appends diagnostics.
func (l *List) Add(more ...Diagnostic) { *l = append(*l, more...) }

// Errorf appends an error.
func (l *List) Errorf(pos Pos, format string, args ...any) { l.Add(Errorf(pos, format, args...)) }

// Warnf appends a warning.
func (l *List) Warnf(pos Pos, format string, args ...any) { l.Add(Warnf(pos, format, args...)) }

// HasErrors reports whether anything in l stops the build.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns l in order of position, without the duplicates that arise when two documents share a template or two
// formats report the same error.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File, b.Pos.File),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Col, b.Pos.Col),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}

// String gives one line for each diagnostic.
func (l List) String() string {
	var b strings.Builder
	for _, d := range l {
		b.WriteString(d.Error())
		b.WriteByte('\n')
	}
	return b.String()
}
