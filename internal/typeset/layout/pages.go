package layout

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/style"
)

// assignPages gives each sequence its first page, each page its number, and each destination its position.
func assignPages(d *documentLayout) {
	d.anchors.clearPositions()
	d.numbering = nil
	number := page.Number{Value: -d.uncountedPages}
	extendNumbering := func(length int) {
		for len(d.numbering) < length {
			number.Value++
			d.numbering = append(d.numbering, number)
		}
	}
	next := len(d.coverPages)
	for _, s := range d.sequences {
		if s.side > style.PageBreak && (s.side == style.LeftPageBreak) != (next%2 == 1) {
			next++
		}
		if isBackCover(d, s) {
			next = computeBackCoverIndex(d, next)
		}
		s.firstPage, next = next, next+len(s.result.pages)
		extendNumbering(s.firstPage)
		if value, ok := d.styles.findPageReset(s); ok {
			number.Value = value - 1
		}
		number.Format = page.FindNumberFormat(d.styles.cascade.Page(style.PageKind{Name: s.pageName}))
		extendNumbering(next)
		placeDestinations(d.styles, s)
	}
	d.anchors.applyFallbacks()
}

// findPageReset returns the number that counter-reset gives the first page of seq, if any.
func (s *documentStyles) findPageReset(seq *sequence) (number int, ok bool) {
	if seq.startsChapter {
		number, ok = s.getArticle(seq.chapter).PageCounterReset()
	}
	var first doc.Block = seq.opener
	if seq.opener == nil {
		index := slices.IndexFunc(seq.items, func(item sequenceItem) bool { return item.block != nil })
		if index < 0 {
			return number, ok
		}
		first = seq.items[index].block
	}
	if blockNumber, resets := s.topStyles[first].PageCounterReset(); resets {
		return blockNumber, true
	}
	return number, ok
}

func placeDestinations(styles *documentStyles, s *sequence) {
	pageIndex, content := -1, frame.Box{}
	for _, marker := range s.result.markers {
		if destination, ok := marker.Value.(*frame.Destination); ok {
			if marker.pageIndex != pageIndex {
				pageIndex, content = marker.pageIndex, styles.getTemplate(s, s.firstPage+marker.pageIndex).Content
			}
			*destination = frame.Destination{
				Page: s.firstPage + pageIndex, X: content.X + marker.X, Y: content.Y + marker.Y,
			}
		}
	}
}

// resolveReferences assigns the pages, and lays out again each sequence that reserved too little space for a page label
// or has a spread on the wrong side. It terminates because the reserved lengths only grow.
func resolveReferences(d *documentLayout) {
	for {
		assignPages(d)
		var stale []*sequence
		for _, s := range d.sequences {
			isStale := s.result.hasSpread && s.result.startsOnLeft != (s.firstPage%2 == 1)
			for _, marker := range s.result.markers {
				reference, ok := marker.Value.(fragment.PageReference)
				if _, isAnchor := d.anchors.names[reference.To]; !ok || !isAnchor {
					continue
				}
				if length := len(d.numbering.FormatReference(reference)); length > reference.Length {
					d.anchors.labelLengths[reference.To], isStale = max(length, d.anchors.labelLengths[reference.To]),
						true
				}
			}
			if isStale {
				stale = append(stale, s)
			}
		}
		if len(stale) == 0 {
			return
		}
		d.layoutSequences(stale)
	}
}
