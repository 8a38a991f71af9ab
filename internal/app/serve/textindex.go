package serve

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/typeset/frame"
)

// walkItems yields items and the items in their groups, each with its transform to page coordinates.
func walkItems(items []frame.Item) iter.Seq2[frame.Item, frame.Matrix] {
	return func(yield func(frame.Item, frame.Matrix) bool) { walkTransformed(items, frame.Matrix{}, yield) }
}

func walkTransformed(items []frame.Item, transform frame.Matrix, yield func(frame.Item, frame.Matrix) bool) bool {
	for _, item := range items {
		if group, ok := item.(frame.Group); ok {
			if !walkTransformed(group.Items, group.Transform.Then(transform), yield) {
				return false
			}
		} else if !yield(item, transform) {
			return false
		}
	}
	return true
}

// placedRun is a run of text on a page.
type placedRun struct {
	frame.Text
	transform frame.Matrix
	page      int
	// start is the run's offset in textIndex.text.
	start int
}

// getBaseline returns the y coordinate of the run on its page.
func (r *placedRun) getBaseline() float64 { return r.transform.Apply(frame.Point{X: r.X, Y: r.Y}).Y }

// measureRange returns the box on the page of the bytes of the run's text from start to end.
func (r *placedRun) measureRange(start, end int) frame.Box {
	prefix := r.Text
	prefix.Hyphenated = false
	left, right := prefix.WithText(r.Text.Text[:start]).Width(), prefix.WithText(r.Text.Text[:end]).Width()
	if r.RightToLeft {
		left, right = r.Width()-right, r.Width()-left
	}
	const ascent, lineHeight = 0.9, 1.2 // in em
	return r.transform.Bounds(frame.Box{
		X: r.X + left, Y: r.Y - ascent*r.Size, Width: right - left, Height: lineHeight * r.Size,
	})
}

// textIndex is the normalized text of some pages, without running heads and without the hyphens at line breaks.
type textIndex struct {
	text string
	runs []placedRun
}

func buildTextIndex(pages []*frame.Page) *textIndex {
	var runs []placedRun
	var text []byte
	for i, page := range pages {
		for item, transform := range walkItems(page.Items) {
			run, ok := item.(frame.Text)
			if !ok || run.Element == nil {
				continue
			}
			if len(runs) > 0 && isWordBoundary(&runs[len(runs)-1].Text, &run) {
				text = appendNormalized(text, " ")
			}
			runs = append(runs, placedRun{run, transform, i, len(text)})
			text = appendNormalized(text, run.Text)
		}
	}
	return &textIndex{string(text), runs}
}

// isWordBoundary reports whether a line break or a gap separates next from the run before it.
func isWordBoundary(previous, next *frame.Text) bool {
	if math.Abs(next.Y-previous.Y) > previous.Size/2 {
		return !previous.Hyphenated && !previous.Continued
	}
	return next.X-previous.X-previous.Width() > previous.Size/8
}

// appendNormalized appends text in lower case, without accents, with straight quotes and with single spaces.
func appendNormalized(buffer []byte, text string) []byte {
	for _, r := range norm.NFKD.String(text) {
		switch {
		case unicode.IsSpace(r):
			if len(buffer) > 0 && buffer[len(buffer)-1] != ' ' {
				buffer = append(buffer, ' ')
			}
		case r < utf8.RuneSelf:
			buffer = append(buffer, byte(unicode.ToLower(r)))
		case strings.ContainsRune("‘’", r):
			buffer = append(buffer, '\'')
		case strings.ContainsRune("“”", r):
			buffer = append(buffer, '"')
		case strings.ContainsRune("‐–−", r):
			buffer = append(buffer, '-')
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			buffer = utf8.AppendRune(buffer, unicode.ToLower(r))
		}
	}
	return buffer
}

// findOccurrences yields the offset in x.text of each occurrence of pattern, and the index of the run there.
func (x *textIndex) findOccurrences(pattern string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for offset := 0; pattern != ""; offset += len(pattern) {
			distance := strings.Index(x.text[offset:], pattern)
			if distance < 0 {
				return
			}
			offset += distance
			if !yield(offset, sort.Search(len(x.runs), func(i int) bool { return x.runs[i].start > offset })-1) {
				return
			}
		}
	}
}

// getOriginalOffset converts an offset in x.text to one in the text of run, clamped to that run.
func (x *textIndex) getOriginalOffset(run *placedRun, offset int) int {
	context := []byte(x.text[max(run.start-1, 0):run.start]) // A leading space is dropped after another.
	normalized := slices.Clone(context)
	for i, r := range run.Text.Text {
		if run.start+len(normalized)-len(context) >= offset {
			return i
		}
		normalized = appendNormalized(normalized, string(r))
	}
	return len(run.Text.Text)
}

// searchResults is SearchResults in print/api.js.
type searchResults struct {
	// Total counts the matches, of which Matches holds at most maxMatches.
	Total   int           `json:"total"`
	Matches []searchMatch `json:"matches"`
}

const maxMatches = 200

type searchMatch struct {
	Page int `json:"page"`
	// Boxes cover the match on Page.
	Boxes     []frame.Box `json:"boxes"`
	Snippet   string      `json:"snippet"`
	IsHeading bool        `json:"isHeading"`
}

// search finds query. Headings that equal it come first, then other headings, then the rest, each in page order.
func (x *textIndex) search(query string) searchResults {
	pattern := strings.TrimSpace(string(appendNormalized(nil, query)))
	type occurrence struct{ offset, runIndex, rank int }
	var occurrences []occurrence
	for offset, runIndex := range x.findOccurrences(pattern) {
		rank := 0
		if run := &x.runs[runIndex]; run.Element.Role != frame.RoleHeading {
			rank = 2
		} else if strings.TrimSpace(string(appendNormalized(nil, run.Text.Text))) != pattern {
			rank = 1
		}
		occurrences = append(occurrences, occurrence{offset, runIndex, rank})
	}
	slices.SortStableFunc(occurrences, func(a, b occurrence) int { return cmp.Compare(a.rank, b.rank) })
	results := searchResults{Total: len(occurrences)}
	for _, o := range occurrences[:min(len(occurrences), maxMatches)] {
		results.Matches = append(results.Matches, x.describeMatch(o.runIndex, o.offset, o.offset+len(pattern)))
	}
	return results
}

// describeMatch describes x.text[start:end], which begins in the run at runIndex.
func (x *textIndex) describeMatch(runIndex, start, end int) searchMatch {
	first := &x.runs[runIndex]
	match := searchMatch{Page: first.page, IsHeading: first.Element.Role == frame.RoleHeading}
	for i := runIndex; i < len(x.runs) && x.runs[i].start < end && x.runs[i].page == first.page; i++ {
		run := &x.runs[i]
		match.Boxes = append(match.Boxes,
			run.measureRange(x.getOriginalOffset(run, start), x.getOriginalOffset(run, end)))
	}
	isOnLine := func(i int) bool {
		return i >= 0 && i < len(x.runs) && x.runs[i].page == first.page && math.Abs(x.runs[i].Y-first.Y) < first.Size/2
	}
	for isOnLine(runIndex - 1) {
		runIndex--
	}
	for i := runIndex; isOnLine(i); i++ {
		if i > runIndex && isWordBoundary(&x.runs[i-1].Text, &x.runs[i].Text) {
			match.Snippet += " "
		}
		match.Snippet += x.runs[i].Text.Text
	}
	return match
}

// textAnchor is the text that starts at a baseline. It finds that position again after a reflow.
type textAnchor struct {
	Page int     `json:"page"`
	Y    float64 `json:"y"`
	Text string  `json:"text"`
}

// listAnchors returns an anchor for each line, in reading order.
func (x *textIndex) listAnchors() (anchors []textAnchor) {
	const anchorBytes = 80
	for i := range x.runs {
		if run := &x.runs[i]; i == 0 || run.Y != x.runs[i-1].Y {
			text := strings.ToValidUTF8(x.text[run.start:min(run.start+anchorBytes, len(x.text))], "")
			anchors = append(anchors, textAnchor{run.page, run.getBaseline(), strings.TrimSpace(text)})
		}
	}
	return anchors
}

// findAnchor returns the occurrence of text that is nearest to y on page, or nil. If the end of text has been edited,
// the longest prefix that still occurs is used.
func (x *textIndex) findAnchor(text string, page int, y float64) (nearest *textAnchor) {
	const minBytes, pageDistance = 8, 1e4
	minDistance := math.Inf(1)
	for length := len(text); nearest == nil && length >= max(min(minBytes, len(text)), 1); length = length * 2 / 3 {
		for _, runIndex := range x.findOccurrences(text[:length]) {
			run := &x.runs[runIndex]
			if distance := math.Abs(float64(run.page-page)*pageDistance +
				run.getBaseline() - y); distance < minDistance {
				minDistance, nearest = distance,
					&textAnchor{run.page, run.getBaseline(), strings.ToValidUTF8(text[:length], "")}
			}
		}
	}
	return nearest
}
