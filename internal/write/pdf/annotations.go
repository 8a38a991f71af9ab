package pdf

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"rulebook/internal/typeset/frame"
)

// addAnnotations writes each link and field. Their object numbers are consecutive, by sheet and then by item, starting
// at firstAnnotation.
func (r *renderer) addAnnotations() {
	r.firstAnnotation = make([]int, len(r.sheets))
	for i := range r.sheets {
		r.firstAnnotation[i] = r.file.lastObjectNumber + 1
		for range r.sheetContents[i].annotations {
			r.file.reserveNumber()
		}
	}
	r.collectForm()
	for i := range r.sheets {
		for n, a := range r.sheetContents[i].annotations {
			if a.field != nil {
				r.writeWidget(r.firstAnnotation[i]+n, a)
			} else {
				r.writeLink(r.firstAnnotation[i]+n, a)
			}
		}
	}
}

// getAnnotationKey returns the key of the annotation number in the parent tree. The sheets' keys come first.
func (r *renderer) getAnnotationKey(number int) int {
	return len(r.sheets) + number - r.firstAnnotation[0]
}

func (r *renderer) writeLink(number int, link annotation) {
	placement := r.placements[link.index.page]
	b := r.file.beginCompressedObject(number).
		write("<</Type/Annot/Subtype/Link/Border[0 0 0]/F 4/Rect[").writeLengths(placement.convertBox(link.Box)...).
		write("]/Contents").writeText(cmp.Or(strings.TrimSpace(link.Description), link.URL,
		r.document.Locale().Translate("link")))
	if r.tagged {
		b.write("/StructParent ").writeInt(r.getAnnotationKey(number))
	}
	if link.URL != "" {
		b.write("/A<</S/URI/URI").writeString(escapeURL(link.URL)).write(">>>>")
		return
	}
	r.writeDestination(b, *link.To)
	b.write(">>")
}

func (r *renderer) writeDestination(b *buffer, to frame.Destination) {
	placement := r.placements[to.Page]
	b.write("/Dest[").writeRef(r.pageNumbers[placement.sheet]).
		write("/XYZ ").writeLengths(placement.convertX(to.X), placement.convertY(to.Y)).write("null]")
}

// escapeURL percent-encodes the bytes that a URI action does not allow.
func escapeURL(url string) string {
	var escaped []byte
	for _, c := range []byte(url) {
		if c <= ' ' || c >= utf8.RuneSelf-1 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}
