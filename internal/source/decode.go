package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
)

// CodeEncoding is the code of the error for a file that Decode rejects.
const CodeEncoding = "encoding"

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode reads data as UTF-8, or as the encoding that its BOM names, with any line endings. The file is nil on an
// error.
func Decode(name string, data []byte) (*File, diag.List) {
	reject := func(prefix []byte, cause, example string) (*File, diag.List) {
		return nil, diag.List{diag.Errorf(diag.Start(name).After(Clean(string(prefix))),
			"this file is not UTF-8: %s; save it as UTF-8, or convert it with rulebook migrate --encoding NAME, as "+
				"in %s",
			cause, example).WithCode(CodeEncoding)}
	}
	data, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if offset := bytes.IndexByte(data, 0); offset >= 0 {
		return reject(data[:offset], "it has a NUL byte", "--encoding utf-16le")
	} else if err != nil { // data is the valid prefix.
		return reject(data, "it has an invalid byte", "--encoding windows-1252")
	}
	text := Clean(string(data))
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return &File{Name: name, Text: text}, nil
}

// Clean normalizes text from any source as the text of a File is: valid UTF-8 in NFC, with LF line endings.
func Clean(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if strings.Contains(text, "\r") {
		text = lineEndings.Replace(text)
	}
	if strings.Contains(text, maskPrefix) {
		text = strings.Map(func(r rune) rune {
			if isMask(r) {
				return utf8.RuneError
			}
			return r
		}, text)
	}
	return norm.NFC.String(text)
}
