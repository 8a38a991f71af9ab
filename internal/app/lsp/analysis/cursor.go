package analysis

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
)

// A cursor is a position in one of a book's files.
type cursor struct {
	*view
	file   *source.File
	offset int
	// action is the one that contains offset, or nil.
	action *expand.Action
	// wordStart and wordEnd delimit the identifier at offset, with the $ of a variable. They may be equal.
	wordStart, wordEnd int
}

// newCursor returns nil unless pos, whose file is named by its real path, is in a file of the book or of its Go rules.
func (v *view) newCursor(pos diag.Pos) *cursor {
	name, ok := v.nameByRealPath[pos.File]
	if !ok && filepath.Ext(pos.File) == ".go" && v.plan.Game.Name != "" {
		name, ok = pos.File, true
	}
	if !ok {
		return nil
	}
	file := v.readFile(name)
	if file == nil {
		return nil
	}
	return v.newCursorAt(file, convertToOffset(file, pos))
}

func (v *view) newCursorAt(file *source.File, offset int) *cursor {
	c := &cursor{view: v, file: file, offset: offset}
	c.wordStart = len(strings.TrimSuffix(strings.TrimRightFunc(file.Text[:offset], isIdentifierRune), "$"))
	c.wordEnd = len(file.Text) - len(strings.TrimLeftFunc(file.Text[offset:], isIdentifierRune))
	if c.wordEnd == offset && strings.HasPrefix(file.Text[offset:], "$") {
		return v.newCursorAt(file, offset+1)
	}
	if !c.hasTemplates() {
		return c
	}
	for action := range expand.ScanActions(file.Text) {
		last := action.End
		if action.IsClosed {
			last -= len("}}")
		}
		if action.Start+len("{{") <= offset && offset <= last {
			c.action = &action
		}
	}
	return c
}

func isIdentifierRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (c *cursor) isChapter() bool { return slices.Contains(c.chapters, c.file.Name) }
func (c *cursor) isConfig() bool  { return c.file.Name == c.plan.Pos.File }

func (c *cursor) hasTemplates() bool {
	return c.isChapter() || slices.Contains(c.plan.Templates, filepath.FromSlash(c.file.Name))
}

func (c *cursor) getPos() diag.Pos { return c.file.Pos(c.offset) }
func (c *cursor) getWord() string  { return c.file.Text[c.wordStart:c.wordEnd] }

// getLine returns the cursor's line without its newline, and the cursor's offset in it.
func (c *cursor) getLine() (line string, offset int) {
	start := strings.LastIndexByte(c.file.Text[:c.offset], '\n') + 1
	line, _, _ = strings.Cut(c.file.Text[start:], "\n")
	return line, c.offset - start
}

// isAtField reports whether the word follows a dot.
func (c *cursor) isAtField() bool { return strings.HasSuffix(c.file.Text[:c.wordStart], ".") }

// findString returns the extent of the content of the quoted string that contains the cursor, in its action or else in
// its line. The string may lack its closing quote.
func (c *cursor) findString() (start, end int, found bool) {
	text, offset := c.getLine()
	if c.action != nil {
		text, offset = c.file.Text[c.action.Start:c.action.End], c.offset-c.action.Start
	}
	var quote byte
	for i := 0; i < len(text) && (i < offset || quote != 0); i++ {
		switch {
		case quote == 0 && strings.IndexByte("\"'`", text[i]) >= 0:
			quote, start = text[i], i+1
		case quote == '"' && text[i] == '\\':
			i++
		case quote != 0 && text[i] == quote && i >= offset:
			return c.offset - offset + start, c.offset - offset + i, true
		case text[i] == quote:
			quote = 0
		}
	}
	return c.offset - offset + start, c.offset, quote != 0
}

// findTemplateName returns the name that the cursor is in, if its action calls or defines a template.
func (c *cursor) findTemplateName() (name string, found bool) {
	start, end, found := c.findString()
	if !found || c.action == nil || !slices.Contains([]string{"template", "define", "block"}, c.action.Keyword) {
		return "", false
	}
	return c.file.Text[start:end], strings.Trim(c.file.Text[c.action.Start:start-1], "{- \t\n") == c.action.Keyword
}

// convertToOffset returns the offset of pos in file, clamped to its line.
func convertToOffset(file *source.File, pos diag.Pos) int {
	offset := 0
	for range pos.Line - 1 {
		length := strings.IndexByte(file.Text[offset:], '\n')
		if length < 0 {
			return len(file.Text)
		}
		offset += length + 1
	}
	for range pos.Col - 1 {
		if offset == len(file.Text) || file.Text[offset] == '\n' {
			break
		}
		_, size := utf8.DecodeRuneInString(file.Text[offset:])
		offset += size
	}
	return offset
}

func newRange(file *source.File, start, end int) Range { return Range{file.Pos(start), file.Pos(end)} }

// listWordEvents returns the evaluations of the rule, function, variable or field at the cursor.
func (c *cursor) listWordEvents() (events []expand.Event) {
	const maxEvents = 100
	c.inspectFile(c.file, func(event expand.Event) bool {
		isOfWord := event.Name == c.getWord() && (event.Kind == expand.FieldEvent) == c.isAtField()
		if !isOfWord || event.ActionOffset != c.action.Start || event.Offset > c.wordStart {
			return true
		}
		// The word may occur earlier in the same action.
		if len(events) > 0 && event.Offset > events[0].Offset {
			events = nil
		}
		if len(events) == 0 || event.Offset == events[0].Offset {
			events = append(events, event)
		}
		return len(events) < maxEvents
	})
	return events
}
