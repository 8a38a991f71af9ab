package adopt

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// A chapterFile maps edits of a chapter's normalized text back to its bytes. The encoding, the line endings and every
// byte that is not edited stay as they are.
type chapterFile struct {
	// File is the normalized form of storedText.
	*source.File
	original []byte
	encoding encoding.Encoding
	// storedText is the content in UTF-8, with any BOM, and without the disputed markers of earlier runs.
	storedText string
}

// An edit replaces the bytes from start to end of a chapter's normalized text.
type edit struct {
	start, end int
	text       string
}

// disputedPattern matches a marker that an earlier run wrote.
var disputedPattern = lazy.Regexp(`\{\{ disputed ("(?:[^"\\\n]|\\.)*")(?:[^"}\n]|"(?:[^"\\\n]|\\.)*")* \}\}`)

func readChapterFile(plan *project.Book, chapter project.Chapter) (*chapterFile, diag.List) {
	decoded, diagnostics := plan.Root.ReadText(chapter.File, chapter.NamedAt)
	if decoded == nil {
		return nil, diagnostics
	}
	original, err := plan.Root.ReadBytes(chapter.File)
	if err != nil {
		return nil, diag.List{diag.From(chapter.NamedAt, err)}
	}
	f := &chapterFile{original: original, encoding: encoding.Nop}
	if bytes.HasPrefix(original, []byte("\xff\xfe")) {
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if bytes.HasPrefix(original, []byte("\xfe\xff")) {
		f.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	f.storedText, _ = f.encoding.NewDecoder().String(string(original)) // ReadText has validated it.
	if !plan.IsPlainMarkdown {
		f.storedText = disputedPattern().ReplaceAllStringFunc(f.storedText, func(marker string) string {
			if text, err := strconv.Unquote(disputedPattern().FindStringSubmatch(marker)[1]); err == nil {
				return text
			}
			return marker
		})
	}
	f.File, diagnostics = source.Decode(decoded.Name, []byte(f.storedText))
	return f, diagnostics
}

// applyEdits returns the file's new content. edits must be in order, and must not overlap.
func (f *chapterFile) applyEdits(edits []edit) (content []byte, isChanged bool) {
	lineEnding := "\n"
	if first := strings.IndexAny(f.storedText, "\r\n"); first >= 0 && strings.HasPrefix(f.storedText[first:], "\r\n") {
		lineEnding = "\r\n"
	} else if first >= 0 {
		lineEnding = f.storedText[first : first+1]
	}
	var result strings.Builder
	rest, hasBOM := strings.CutPrefix(f.storedText, "\uFEFF")
	if hasBOM {
		result.WriteString("\uFEFF")
	}
	offset := 0
	// consumeUntil removes from rest, and returns, the stored form of the normalized text up to end.
	consumeUntil := func(end int) string {
		length := 0
		for offset < end && length < len(rest) {
			size := norm.NFC.NextBoundaryInString(rest[length:], true)
			if strings.HasPrefix(rest[length:], "\r\n") {
				size = len("\r\n")
			}
			offset, length = offset+len(source.Clean(rest[length:length+size])), length+size
		}
		consumed := rest[:length]
		rest = rest[length:]
		return consumed
	}
	for _, e := range edits {
		result.WriteString(consumeUntil(e.start))
		consumeUntil(e.end)
		result.WriteString(strings.ReplaceAll(e.text, "\n", lineEnding))
	}
	content, _ = f.encoding.NewEncoder().Bytes([]byte(result.String() + rest)) // Valid UTF-8 always encodes.
	return content, !bytes.Equal(content, f.original)
}
