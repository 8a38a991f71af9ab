package paginate

import (
	"math"
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// cursor is the state of the flow within a page.
type cursor struct {
	position position
	queue    floatQueue
	inserts  *insert
	// cost is that of the alternatives taken on the page.
	cost float64
}

// pageSearch enumerates the candidates for one page.
type pageSearch struct {
	*paginator
	previous   *pageCandidate
	candidates []*pageCandidate
	// top is the y at which the page's content starts.
	top float64
	// reserved is the height set aside for inserts, and nextReserved the smallest greater height that would admit more.
	reserved, nextReserved float64
}

// appendCandidates appends the ways to fill the page with index pageIndex, which follows previous.
func (p *paginator) appendCandidates(output []*pageCandidate, previous *pageCandidate, pageIndex int) []*pageCandidate {
	s := pageSearch{paginator: p, previous: previous, candidates: output}
	if pageIndex == 0 {
		s.top = p.FirstPageOffset
	}
	isLeftPage := p.StartsOnLeftPage == (pageIndex%2 == 0)
	start := s.dequeueFloats(isLeftPage)
	first := start.position.fragment()
	// Floats that were deferred before a page break must precede it.
	isBlocked := first == nil || first.Break == fragment.PageBreak && previous.next.queue.length > 0
	if !isBlocked && first.FullPage != nil && s.top == 0 && (isLeftPage || !first.FullPage.StartsSpread) &&
		(start.position != previous.next.position || !start.queue.blocks(first)) && !hasPageFloat(start.inserts) {
		s.addFullPage(start)
		return s.candidates
	}
	if start.inserts != nil {
		s.addPage(nil, start)
	}
	// Inserts shorten every column of the page, so the search is repeated for each total height that they can have.
	for s.reserved = start.inserts.requiredHeight(); !isBlocked && s.reserved < p.Height; s.reserved = s.nextReserved {
		s.nextReserved = math.Inf(1)
		s.searchBand(nil, start)
	}
	switch {
	case len(s.candidates) > len(output):
	case isBlocked || first.FullPage != nil || s.top > 0:
		s.addCandidate(Page{limit: p.Height}, breakToken{start.position, start.queue, nil}, 0)
	default:
		s.addOverfullPage(start)
	}
	return s.candidates
}

func hasPageFloat(list *insert) bool {
	for ; list != nil; list = list.previous {
		if list.float != nil {
			return true
		}
	}
	return false
}

// dequeueFloats returns the cursor at the top of the page, with the queued floats that can go there.
func (s *pageSearch) dequeueFloats(isLeftPage bool) cursor {
	token := &s.previous.next
	start := cursor{position: token.position, queue: token.queue, inserts: s.addFootnote(nil, token.footnotes)}
	if start.queue.length == 0 {
		return start
	}
	next, isWaiting := start.position.fragment(), false
	if next != nil && next.FullPage != nil && next.IsContinuation { // Nothing may separate the halves of a spread.
		return start
	}
	start.queue.remove(func(_ int, float *fragment.Float) bool {
		if float.Placement == fragment.NextColumn || isWaiting {
			return false
		}
		inserts := s.addPageFloat(start.inserts, float)
		if isWaiting = start.inserts != nil && inserts.requiredHeight() > s.Height; !isWaiting {
			start.inserts = inserts
		}
		return !isWaiting
	})
	isWaiting = false
	floats := start.queue.remove(func(_ int, float *fragment.Float) bool {
		if float.Placement != fragment.NextColumn {
			return false
		}
		if !isFullPage(float) { // It may not interrupt a box in its own columns.
			return next == nil || !next.IsContinuation || next.Columns != getColumns(float)
		}
		// Full pages leave the queue in order, and one at a time so that each is checked for its side.
		isReady := !isWaiting && (isLeftPage || !float.Fragments[0].FullPage.StartsSpread)
		isWaiting = true
		return isReady
	})
	start.position = s.insertFloats(floats, start.position)
	return start
}

func (s *pageSearch) addFullPage(start cursor) {
	f := start.position.fragment()
	band := Band{Columns: []fragment.Stack{fragment.NewStack([]*fragment.Fragment{f}, nil, 0)}}
	footnotes := slices.Clip(s.previous.next.footnotes)
	for _, footnote := range f.Footnotes {
		footnotes = append(footnotes, footnote.Fragments...)
	}
	page := Page{Bands: []Band{band}, FullPage: f.FullPage, limit: s.Height}
	s.addCandidate(page, breakToken{start.position.advance(1), start.queue, footnotes}, 0)
}

// addOverfullPage places the first fragment alone, when it fits on no page together with its footnotes.
func (s *pageSearch) addOverfullPage(start cursor) {
	f := start.position.fragment()
	start.position, start.inserts = start.position.advance(1), s.addFootnotes(start.inserts, f)
	stack := fragment.NewStack([]*fragment.Fragment{f}, start.position.fragment(), 0)
	s.addPage([]Band{{Set: f.Columns, Columns: []fragment.Stack{stack}}}, start)
}

// addPage adds the candidate that consists of bands and ends at end.
func (s *pageSearch) addPage(bands []Band, end cursor) {
	if len(bands) == 0 && end.inserts == nil {
		return
	}
	next := end.position.fragment()
	page := Page{Bands: bands, isFull: next != nil && next.Break != fragment.PageBreak}
	if isForced(next) && len(bands) > 0 && len(bands[len(bands)-1].Columns) == countColumns(next.Columns) {
		page.isFull = countColumns(next.Columns) > 1 && page.isFull
	}
	footnotes := s.placeInserts(&page, end.inserts, s.top)
	s.addCandidate(page, breakToken{end.position, end.queue, footnotes}, end.cost)
}

func (s *pageSearch) addCandidate(page Page, next breakToken, alternativeCost float64) {
	candidate := &pageCandidate{page: page, previous: s.previous, next: next}
	candidate.cost = s.previous.cost + alternativeCost + s.computePageCost(&candidate.page, next.position.fragment())
	candidate.priority = candidate.cost
	if s.idealBottom == 0 {
		candidate.priority += s.pageCost() * next.remainingHeight() / s.Height
	}
	s.candidates = append(s.candidates, candidate)
}

// reserve reports whether inserts fit in the reserved height. If not, it schedules a search in which they do.
func (s *pageSearch) reserve(inserts *insert) bool {
	required := inserts.requiredHeight()
	if required > s.reserved {
		s.nextReserved = min(s.nextReserved, required)
	}
	return required <= s.reserved
}
