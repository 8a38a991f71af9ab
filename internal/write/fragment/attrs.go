package fragment

import (
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/doc"
)

// FormatAttrs returns attrs as HTML attributes, with classes first. It omits width and height. Other settings become
// data- attributes, so that none can run a script.
func (w *Writer) FormatAttrs(attrs doc.Attrs, classes ...string) string {
	html := FormatAttr("class", strings.Join(slices.Concat(classes, attrs.Classes), " "))
	if attrs.ID != "" {
		html = FormatAttr("id", w.NotePrefix+attrs.ID) + html
	}
	for i, s := range attrs.Settings {
		repeated := slices.ContainsFunc(attrs.Settings[i+1:], func(later doc.Setting) bool {
			return later.Key == s.Key
		})
		switch {
		case repeated, s.Key == "width", s.Key == "height", strings.ContainsFunc(s.Key, isInvalidNameRune):
		case s.Key == "lang", s.Key == "dir" && (s.Value == "ltr" || s.Value == "rtl"):
			html += FormatAttr(s.Key, s.Value)
		default:
			html += FormatAttr("data-"+s.Key, s.Value)
		}
	}
	return html
}

func isInvalidNameRune(r rune) bool {
	return r != '-' && (r > unicode.MaxASCII || !unicode.IsLower(r) && !unicode.IsDigit(r))
}
