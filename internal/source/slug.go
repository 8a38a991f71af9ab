package source

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// transliterations are for the Latin letters that Unicode does not decompose.
var transliterations = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ",
	"th", "ı", "i")

// Slug returns name in lower-case ASCII letters, digits and single hyphens,
// which every file system and URL takes. It is "" if name has none of them.
func Slug(name string) string {
	const maxLength = 80
	words := strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r), r == '\'', r == '’':
			return -1
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		}
		return ' '
	}, transliterations.Replace(strings.ToLower(norm.NFKD.String(name)))))
	slug := strings.Join(words, "-")
	return strings.TrimSuffix(slug[:min(len(slug), maxLength)], "-")
}

// DistinctSlug is Slug with a checksum appended if name has non-Latin letters. fallback replaces an empty slug.
func DistinctSlug(name, fallback string) string {
	slug := Slug(name)
	if slug != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
	}) {
		return slug
	}
	return fmt.Sprintf("%s-%08x", cmp.Or(slug, fallback), crc32.ChecksumIEEE([]byte(FoldName(name))))
}
