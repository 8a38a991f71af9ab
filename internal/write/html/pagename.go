package html

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// Readers bookmark page URLs, so these naming rules must not change.

// maxNameLength is in bytes. It leaves room for a suffix within the 255 bytes that file systems allow.
const maxNameLength = 160

// windowsDeviceName matches the file names that Windows reserves.
var windowsDeviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)

// pageNames allocates page names that are distinct on every file system.
type pageNames struct{ reserved doc.UniqueNames }

// reserve returns name, with a numeric suffix if it is already reserved.
func (n pageNames) reserve(name string) string {
	key := foldFileName(name)
	return name + strings.TrimPrefix(n.reserved.Reserve(key), key)
}

// suggest returns the preferred name for chapter's page.
func (n pageNames) suggest(document *doc.Document, chapter *doc.Chapter) string {
	name := cmp.Or(slugifyPageName(strings.TrimSuffix(chapter.Path, path.Ext(chapter.Path))), chapter.Slug)
	if _, reserved := n.reserved[foldFileName(name)]; reserved || windowsDeviceName.MatchString(name) {
		return slugifyPageName(document.Name + " " + name)
	}
	return name
}

// foldFileName returns equal keys for names that Windows or macOS treats as the same file: it folds case and normalizes
// Unicode.
func foldFileName(name string) string {
	return norm.NFC.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(name))))
}

// slugifyPageName returns text as lowercase words joined by hyphens. A letter is transliterated to ASCII if possible,
// and otherwise kept with its combining marks.
func slugifyPageName(text string) string {
	var slug strings.Builder
	keepMarks := false
	for _, r := range norm.NFC.String(cases.Lower(language.Und).String(text)) {
		switch ascii := source.Slug(string(r)); {
		case r == '\'', r == '’', unicode.Is(unicode.Variation_Selector, r):
		case unicode.IsMark(r):
			if keepMarks {
				slug.WriteRune(r)
			}
		case ascii == "" && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			slug.WriteRune(r)
			keepMarks = true
		default:
			slug.WriteString(cmp.Or(ascii, " "))
			keepMarks = false
		}
	}
	name := norm.NFC.String(strings.Join(strings.Fields(slug.String()), "-"))
	return strings.TrimSuffix(strings.ToValidUTF8(name[:min(len(name), maxNameLength)], ""), "-")
}
