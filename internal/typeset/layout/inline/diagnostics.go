package inline

import (
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/typeset/font"
)

// warningKey limits the warnings about missing glyphs to one for each source line.
type warningKey struct {
	file string
	line int32
	// isAstral separates characters such as emoji, which need another font than the rest.
	isAstral bool
}

func (l *Layouter) reportMissingGlyph(run font.Run, pos diag.Pos) {
	missing, _ := utf8.DecodeRuneInString(run.Source)
	key := warningKey{pos.File, pos.Line, missing > 0xFFFF}
	if pos.File == "" || l.reported[key] {
		return
	}
	if l.reported == nil {
		l.reported = map[warningKey]bool{}
	}
	l.reported[key] = true
	l.Diagnostics.Warnf(pos,
		"no font has %c (%U), so the PDF prints %s; name a font that has it in book.toml, under [look] fallback",
		missing, missing, font.Replacement)
}
