package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// File is an author's text file as UTF-8 in NFC, with no BOM and with LF line endings.
type File struct {
	// Name is the path that diagnostics print.
	Name string
	Text string

	indexOnce   sync.Once
	checkpoints []checkpoint
}

// A checkpoint is a known position. There is one at each line's start and more
// along a long line, so that finding a column never scans far.
type checkpoint struct {
	offset    int
	line, col int32
}

const checkpointSpacing = 128

// Pos returns the position of a byte offset.
func (f *File) Pos(offset int) diag.Pos {
	f.indexOnce.Do(f.buildIndex)
	offset = min(max(offset, 0), len(f.Text))
	m := f.checkpoints[sort.Search(len(f.checkpoints), func(i int) bool { return f.checkpoints[i].offset > offset })-1]
	return diag.Pos{File: f.Name, Line: m.line, Col: m.col}.Right(utf8.RuneCountInString(f.Text[m.offset:offset]))
}

func (f *File) buildIndex() {
	current := checkpoint{line: 1, col: 1}
	for line := range strings.Lines(f.Text) {
		next := checkpoint{offset: current.offset + len(line), line: current.line + 1, col: 1}
		f.checkpoints = append(f.checkpoints, current)
		for len(line) > checkpointSpacing {
			step := checkpointSpacing
			for step < len(line)-1 && !utf8.RuneStart(line[step]) {
				step++
			}
			current.offset += step
			current.col += int32(utf8.RuneCountInString(line[:step]))
			line = line[step:]
			f.checkpoints = append(f.checkpoints, current)
		}
		if !strings.HasSuffix(line, "\n") {
			return
		}
		current = next
	}
	f.checkpoints = append(f.checkpoints, current)
}

// Expanded is a chapter's Markdown, with the origin of every byte.
type Expanded struct {
	Markdown string
	// Spans are in order. Each ends where the next starts, and the first starts at 0.
	Spans []Span
	Uses  Uses
}

// Span is a run of Markdown with one origin.
type Span struct {
	// Start is the run's byte offset in the Markdown.
	Start int
	// File and Offset are where the run was copied from or, when Printed, the
	// action that printed it.
	File    *File
	Offset  int
	Printed bool
	// Figure is copied to doc.Text.Figure.
	Figure *doc.Figure
	// Field is set if the run is the placeholder of a field.
	Field *doc.Field
}

// NewVerbatim returns a file as Markdown with no templates.
func NewVerbatim(f *File) *Expanded {
	return &Expanded{Markdown: f.Text, Spans: []Span{{File: f}}}
}

// FindSpanIndex returns the index of the span that holds a byte of the Markdown.
func (e *Expanded) FindSpanIndex(offset int) int {
	return max(0, sort.Search(len(e.Spans), func(i int) bool { return e.Spans[i].Start > offset })-1)
}

// Pos returns where the author wrote a byte of the Markdown.
func (e *Expanded) Pos(offset int) diag.Pos {
	span := e.Spans[e.FindSpanIndex(offset)]
	if span.Printed {
		return span.File.Pos(span.Offset)
	}
	return span.File.Pos(span.Offset + offset - span.Start)
}
