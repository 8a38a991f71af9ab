package link

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/doc"
)

// anchorIndex maps anchor names to targets. A name has at most one target in each chapter.
type anchorIndex struct{ exact, normalized map[string][]doc.Target }

func (a anchorIndex) find(name string) []doc.Target {
	if found := a.exact[name]; found != nil {
		return found
	}
	return a.normalized[normalizeAnchorKey(name)]
}

// normalizeAnchorKey removes differences of case, Unicode normalization, spaces against hyphens, and the hyphens that
// smart punctuation replaces in "A -- B".
func normalizeAnchorKey(name string) string {
	return simpleLowercaser.Replace(doc.NormalizeAnchor(norm.NFC.String(name)))
}

// simpleLowercaser converts the lower case of ΟΔΟΣ and İ to the rune-by-rune form that most programs produce.
var simpleLowercaser = strings.NewReplacer("ς", "σ", "i\u0307", "i")

func indexAnchors(document *doc.Document, chapters ...*doc.Chapter) anchorIndex {
	a := anchorIndex{exact: map[string][]doc.Target{}, normalized: map[string][]doc.Target{}}
	for _, chapter := range chapters {
		for block := range chapter.AllBlocks() {
			if heading, ok := block.(*doc.Heading); ok {
				a.add(heading.ID, doc.Target{Document: document, Chapter: chapter, Heading: heading})
			}
		}
		for _, id := range slices.Sorted(maps.Keys(chapter.Aliases)) {
			a.add(id, doc.Target{Document: document, Chapter: chapter, Heading: chapter.Aliases[id], ID: id})
		}
	}
	return a
}

func (a anchorIndex) add(name string, target doc.Target) {
	addToIndex := func(index map[string][]doc.Target, key string) {
		if existing := index[key]; key != "" &&
			(existing == nil || existing[len(existing)-1].Chapter != target.Chapter) {
			index[key] = append(existing, target)
		}
	}
	addToIndex(a.exact, name)
	addToIndex(a.normalized, normalizeAnchorKey(name))
}

func (l *linker) getChapterAnchors(start doc.Target) anchorIndex {
	if _, ok := l.chapterAnchors[start.Chapter]; !ok {
		l.chapterAnchors[start.Chapter] = indexAnchors(start.Document, start.Chapter)
	}
	return l.chapterAnchors[start.Chapter]
}

func (l *linker) getDocumentAnchors(document *doc.Document) anchorIndex {
	if _, ok := l.documentAnchors[document]; !ok {
		l.documentAnchors[document] = indexAnchors(document, document.Chapters...)
	}
	return l.documentAnchors[document]
}
