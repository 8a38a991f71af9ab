package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// Limits on one chapter, after templates are expanded.
const (
	// MaxColumns bounds the columns of one table.
	MaxColumns = 1000
	// maxDepth bounds the nesting of quotations, lists, emphasis and HTML. A list and its item are a level each.
	maxDepth = 50
	maxLines = 250_000
	// maxCells bounds the cells of all tables, including those that pad short rows.
	maxCells = 1_000_000
	// maxTokens bounds emphasis delimiters, brackets, tags, escapes and container blocks.
	maxTokens = 500_000
	// goldmark's time is quadratic in the open brackets and in the link definitions of a paragraph.
	maxOpenBrackets    = 10_000
	maxLinkDefinitions = 20_000
	// maxLookahead bounds, in bytes, the search for the end of an inline construct.
	maxLookahead = 4000
)

// LimitError is the value of the panic that aborts a parse, since goldmark's hooks cannot return errors.
type LimitError struct{ diag.Diagnostic }

// Segment is a range of byte offsets in an Input's Markdown.
type Segment = text.Segment

// Input is the Markdown being parsed, with its diagnostics and its usage of the limits.
type Input struct {
	*source.Expanded
	Diagnostics diag.List

	reportedMessages                      map[string]bool
	tokenCount, cellCount, expandedLength int
}

// GetText returns the source text of segment.
func (in *Input) GetText(segment Segment) string { return in.Markdown[segment.Start:segment.Stop] }

// Trim returns segment without leading and trailing white space.
func (in *Input) Trim(segment Segment) Segment {
	rest := strings.TrimLeft(in.GetText(segment), " \t\n")
	start := segment.Stop - len(rest)
	return text.NewSegment(start, start+len(strings.TrimRight(rest, " \t\n")))
}

// GetSpanEnd returns the offset after the span with the given index.
func (in *Input) GetSpanEnd(index int) int {
	if index+1 < len(in.Spans) {
		return in.Spans[index+1].Start
	}
	return len(in.Markdown)
}

// Warnf adds a warning at offset.
func (in *Input) Warnf(offset int, format string, args ...any) {
	in.Diagnostics.Warnf(in.Pos(offset), format, args...)
}

// Errorf adds an error at offset.
func (in *Input) Errorf(offset int, format string, args ...any) {
	in.Diagnostics.Errorf(in.Pos(offset), format, args...)
}

// WarnOncef adds a warning at offset, unless it has already added the same message.
func (in *Input) WarnOncef(offset int, format string, args ...any) {
	if in.reportedMessages == nil {
		in.reportedMessages = map[string]bool{}
	}
	if message := fmt.Sprintf(format, args...); !in.reportedMessages[message] {
		in.reportedMessages[message] = true
		in.Warnf(offset, "%s", message)
	}
}

// checkLimit panics with a LimitError at offset if count exceeds limit. The format has one %d, for limit.
func (in *Input) checkLimit(count, limit, offset int, format string) {
	if count > limit {
		panic(LimitError{diag.Errorf(in.Pos(max(offset, 0)), format, limit)})
	}
}

// CheckDepth enforces the nesting limit.
func (in *Input) CheckDepth(depth, offset int) {
	in.checkLimit(depth, maxDepth, offset, "this is nested past the limit of %d levels")
}

// CheckColumns enforces MaxColumns.
func (in *Input) CheckColumns(columnCount, offset int) {
	in.checkLimit(columnCount, MaxColumns, offset, "this table is over the limit of %d columns")
}

// CountCells adds count table cells to the chapter's total, and enforces its limit.
func (in *Input) CountCells(count, offset int) {
	in.cellCount += count
	in.checkLimit(in.cellCount, maxCells, offset, "this chapter's tables are over the limit of %d cells")
}

// CountExpansion adds length bytes to the text that variables have produced, and enforces its limit.
func (in *Input) CountExpansion(length, offset int) {
	in.expandedLength += length
	in.checkLimit(in.expandedLength, source.MaxTextSize, offset,
		"this chapter's variables are over the limit of %d bytes")
}

// CountToken adds one markup token to the chapter's total, and enforces its limit.
func (in *Input) CountToken(offset int) {
	in.tokenCount++
	in.checkLimit(in.tokenCount, maxTokens, offset, "this chapter is over the limit of %d markup tokens; split it")
}
