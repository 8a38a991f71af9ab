// Package markup escapes text for HTML and XML.
package markup

import "strings"

var entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// Escape makes s safe as text or in a double-quoted attribute. It replaces
// the characters that XML forbids.
func Escape(s string) string {
	for i := range len(s) {
		// 0xEF starts U+FFFE and U+FFFF.
		if b := s[i]; b == '&' || b == '<' || b == '>' || b == '"' || b < ' ' || b == 0xef {
			return entities.Replace(strings.Map(replaceInvalidXMLRune, s))
		}
	}
	return s
}

func replaceInvalidXMLRune(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' || r == 0xfffe || r == 0xffff {
		return '\uFFFD'
	}
	return r
}
