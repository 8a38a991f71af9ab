package lsp

import (
	"os"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/app/lsp/analysis"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
)

// mapper converts between the protocol's positions, which count UTF-16 code units of the editor's text from 0, and
// diag.Pos, which counts the characters of that text in NFC from 1.
type mapper struct {
	documents documentSet
	files     map[string]*mappedFile
}

type mappedFile struct {
	uri   uri.URI
	lines []string
}

func newMapper(documents documentSet) *mapper { return &mapper{documents, map[string]*mappedFile{}} }

var lineEndingReplacer = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (m *mapper) getFile(name string) *mappedFile {
	if m.files[name] == nil {
		path := workspace.RealPath(name)
		text, isOpen := m.documents.texts[path]
		file := &mappedFile{uri: m.documents.uris[path]}
		if !isOpen {
			data, _ := os.ReadFile(path) // A missing file has one empty line.
			text, file.uri = strings.TrimPrefix(string(data), "\uFEFF"), uri.File(path)
		}
		file.lines, m.files[name] = strings.Split(lineEndingReplacer.Replace(text), "\n"), file
	}
	return m.files[name]
}

// getLine returns the line of a file at lineIndex, or "" if there is none.
func (m *mapper) getLine(name string, lineIndex int) string {
	if lines := m.getFile(name).lines; 0 <= lineIndex && lineIndex < len(lines) {
		return lines[lineIndex]
	}
	return ""
}

func (m *mapper) convertToPos(path string, position protocol.Position) diag.Pos {
	const maxLines = 1 << 30
	lineIndex := int(min(position.Line, maxLines))
	units := utf16.Encode([]rune(m.getLine(path, lineIndex)))
	prefix := string(utf16.Decode(units[:min(int(position.Character), len(units))]))
	column := utf8.RuneCountInString(norm.NFC.String(strings.TrimPrefix(prefix, "\uFEFF")))
	return diag.Pos{File: path, Line: int32(lineIndex + 1), Col: int32(column + 1)}
}

// splitLine returns the line of pos, cut at pos.
func (m *mapper) splitLine(pos diag.Pos) (before, after string) {
	line := m.getLine(pos.File, int(pos.Line)-1)
	after = strings.TrimPrefix(line, "\uFEFF")
	for remaining := int(pos.Col) - 1; remaining > 0 && after != ""; {
		length := norm.NFC.NextBoundaryInString(after, true)
		remaining -= utf8.RuneCountInString(norm.NFC.String(after[:length]))
		after = after[length:]
	}
	return line[:len(line)-len(after)], after
}

func countUTF16Units(text string) (count uint32) {
	for _, r := range text {
		count += uint32(utf16.RuneLen(r))
	}
	return count
}

func (m *mapper) convertPos(pos diag.Pos) protocol.Position {
	before, _ := m.splitLine(pos)
	return protocol.Position{Line: uint32(max(pos.Line-1, 0)), Character: countUTF16Units(before)}
}

// convertRange converts r exactly.
func (m *mapper) convertRange(r analysis.Range) protocol.Range {
	return protocol.Range{Start: m.convertPos(r.Start), End: m.convertPos(r.End)}
}

// findTokenRange returns the range of the action, word or single character at pos.
func (m *mapper) findTokenRange(pos diag.Pos) protocol.Range {
	_, rest := m.splitLine(pos)
	_, length := utf8.DecodeRuneInString(rest)
	if closing := strings.Index(rest, "}}"); closing >= 0 && strings.HasPrefix(rest, "{{") {
		length = closing + len("}}")
	} else {
		isWordRune := func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }
		length = len(rest) - len(strings.TrimLeftFunc(rest[length:], isWordRune))
	}
	start := m.convertPos(pos)
	end := protocol.Position{Line: start.Line, Character: start.Character + countUTF16Units(rest[:length])}
	return protocol.Range{Start: start, End: end}
}

// convertLocation extends an empty range to the token there.
func (m *mapper) convertLocation(r analysis.Range) protocol.Location {
	if r.Start == r.End {
		return protocol.Location{URI: m.getFile(r.Start.File).uri, Range: m.findTokenRange(r.Start)}
	}
	return protocol.Location{URI: m.getFile(r.Start.File).uri, Range: m.convertRange(r)}
}
