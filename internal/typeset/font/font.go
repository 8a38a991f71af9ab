package font

import (
	"iter"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Replacement is drawn in place of a character that no face has.
const Replacement = "\uFFFD"

// Font is a face with its fallback faces. Each is loaded only when it is searched for a character.
type Font struct {
	choices []faceChoice
	faces   []func() (regular, small *Face)
	// system is nil if installed fonts are not used.
	system *systemFallback
}

func newFont(choices []faceChoice) *Font {
	f := &Font{choices: choices}
	for _, c := range choices {
		f.faces = append(f.faces, sync.OnceValues(c.loadFaces))
	}
	return f
}

// Face returns the first face that has digits. An icon font has none.
func (f *Font) Face() *Face { return f.findFace('0') }

// Run is a substring that one face draws.
type Run struct {
	Face *Face
	// Text is what to draw. It is Source, except that a Missing character, which
	// has a Run to itself, becomes Replacement, and a tab or newline a space.
	Text string
	// Source is the substring that the run represents, and Offset its byte offset.
	Source  string
	Offset  int
	Missing bool
}

// Runs splits text wherever the face changes.
func (f *Font) Runs(text string) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for offset := 0; offset < len(text); {
			run := f.readFirstRun(text[offset:])
			run.Offset = offset
			if !yield(run) {
				return
			}
			offset += len(run.Source)
		}
	}
}

// Width returns the total width of the Runs of text at the font size size.
func (f *Font) Width(text string, size float64) float64 {
	bidiRuns, _ := SplitBidiRuns(text, false)
	if bidiRuns == nil {
		bidiRuns = []BidiRun{{End: len(text)}}
	}
	width, start := 0.0, 0
	for _, bidiRun := range bidiRuns {
		for run := range f.Runs(text[start:bidiRun.End]) {
			words := run.Face.AppendWords(nil, run.Text, bidiRun.Level%2 == 1)
			if bidiRun.Level%2 == 1 {
				slices.Reverse(words)
			}
			width += run.Face.Measure(words, size, 0, 0)
		}
		start = bidiRun.End
	}
	return width
}

func (f *Font) readFirstRun(text string) Run {
	last, end := utf8.DecodeRuneInString(text)
	if isLayoutControl(last) {
		return Run{Face: f.findFace(' '), Text: " ", Source: text[:end]}
	}
	face := f.findFace(last)
	if face == nil {
		return Run{Face: f.findFace(utf8.RuneError), Text: Replacement, Source: text[:end], Missing: true}
	}
	regular, small := f.faces[0]()
	coversASCII := face == regular && regular == small
	for end < len(text) {
		if coversASCII {
			if end += face.measureASCIIPrefix(text[end:]); end == len(text) {
				break
			}
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if isLayoutControl(r) || !IsInvisible(r) && !face.canAttachMark(text[:end], r) && f.findFace(r) != face {
			break
		}
		end += size
	}
	return Run{Face: face, Text: text[:end], Source: text[:end]}
}

// canAttachMark reports whether r is a combining mark that f can draw on the last letter of before.
func (f *Face) canAttachMark(before string, r rune) bool {
	if r < 0x300 || !unicode.IsMark(r) {
		return false
	}
	if f.hasGlyph(r) {
		return true
	}
	letter, _ := utf8.DecodeLastRuneInString(before)
	composed := []rune(norm.NFC.String(string([]rune{letter, r})))
	return len(composed) == 1 && f.hasGlyph(composed[0])
}

// measureASCIIPrefix returns the length of the longest prefix of text that is printable ASCII covered by f.
func (f *Face) measureASCIIPrefix(text string) int {
	has := &f.getParsed().ascii
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || !has[c] {
			return i
		}
	}
	return len(text)
}

func (f *Font) findFace(r rune) *Face {
	for i := range f.choices {
		if IsInvisible(r) || f.choices[i].hasGlyph(r) {
			regular, small := f.faces[i]()
			if small != regular && unicode.IsLower(r) && small.hasGlyph(unicode.ToUpper(r)) {
				return small
			}
			return regular
		}
	}
	return f.system.findFace(r)
}

func isLayoutControl(r rune) bool { return r == '\t' || r == '\n' || r == '\u2028' || r == '\u2029' }

// IsInvisible reports whether r has no advance and no glyph, as for a control, a soft hyphen, a joiner or a variation
// selector.
func IsInvisible(r rune) bool {
	if r < 0x34F {
		return r < ' ' || r >= 0x7F && r < 0xA0 || r == '\u00AD'
	}
	return unicode.Is(invisibleRanges, r)
}

var invisibleRanges = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x034F, Hi: 0x034F, Stride: 1},
		{Lo: 0x061C, Hi: 0x061C, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1},
		{Lo: 0x2028, Hi: 0x202E, Stride: 1},
		{Lo: 0x2060, Hi: 0x206F, Stride: 1},
		{Lo: 0xFE00, Hi: 0xFE0F, Stride: 1},
		{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0xE0000, Hi: 0xE01EF, Stride: 1}},
}
