package html

import (
	"cmp"
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/index"
)

// termOccurrence is one dfn element, to which the index links.
type termOccurrence struct {
	link
	term *doc.Term
	page *page
	// section is nil above the page's first heading.
	section *doc.Heading
}

func (b *pageWriter) writeTerm(term *doc.Term) {
	p := b.page
	if p.duplicateChapters[b.chapter] {
		b.WriteInlines(term.Inlines)
		return
	}
	anchor, label := "term."+strconv.Itoa(len(p.termOccurrences)+1), ""
	if b.section != nil {
		label = doc.Plain(b.section.Inlines)
	}
	location := link{URL: appendFragment(p.url, anchor), Label: cmp.Or(label, p.title)}
	p.termOccurrences = append(p.termOccurrences,
		termOccurrence{link: location, term: term, page: p, section: b.section})
	b.WriteRaw(`<span id="`, anchor, `">`)
	b.WriteInlines(term.Inlines)
	b.WriteRaw("</span>")
}

// addTermsPage adds the index, if the pages marked any term. A term is listed
// once for each section.
func (s *site) addTermsPage() {
	var terms index.Index[termOccurrence]
	for _, p := range s.listInReadingOrder() {
		for _, occurrence := range p.termOccurrences {
			terms.Add(occurrence.term, occurrence)
		}
	}
	if s.terms = terms.SortIntoGroups(s.book.Lang); len(s.terms) == 0 {
		return
	}
	for _, group := range s.terms {
		for _, entry := range group.Entries {
			for _, level := range append(slices.Clip(entry.Subentries), entry) {
				level.Places = slices.CompactFunc(level.Places, func(a, b termOccurrence) bool {
					return a.page == b.page && a.section == b.section
				})
			}
		}
	}
	s.addPage(&page{kind: termsPage, title: s.book.Locale().Translate("index")}, "terms")
}
