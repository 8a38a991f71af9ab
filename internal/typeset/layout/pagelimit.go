package layout

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

// The limits of compression.
const (
	// minImageScale is the smallest scale of an image that has no explicit size, and imageScaleStep the step toward it.
	minImageScale, imageScaleStep = 0.5, 0.05
	// minTextScale is the smallest scale of the text, and textScaleStep the step toward it.
	minTextScale, textScaleStep = 0.9, 0.01
)

// pageLimit is a {pages=N} attribute. The zero value is no limit.
type pageLimit struct {
	count int
	// block has the attribute. A heading's limit covers its section.
	block doc.Block
	pos   diag.Pos
}

func hasPageLimit(block doc.Block) bool {
	_, ok := doc.GetAttrs(block).Setting("pages")
	return ok
}

// parsePageLimit returns the limit of the top-level block. It reports an invalid one, and any on a nested block.
func parsePageLimit(block doc.Block, diagnostics *diag.List) (limit pageLimit) {
	const maxCount = 1000
	for inner := range doc.Blocks([]doc.Block{block}) {
		setting, ok := doc.GetAttrs(inner).Setting("pages")
		if _, isPlot := block.(*doc.Plot); !ok || isPlot && inner != block {
			continue
		}
		switch count, err := strconv.Atoi(strings.TrimSpace(setting.Value)); {
		case inner != block:
			diagnostics.Warnf(setting.Pos,
				"pages=%s has no effect inside a box or a list; put it on the outermost block", setting.Value)
		case err != nil || count < 1 || count > maxCount:
			diagnostics.Errorf(setting.Pos, "pages must be an integer from 1 to %d, not %q", maxCount, setting.Value)
		default:
			limit = pageLimit{count, block, setting.Pos}
		}
	}
	return limit
}

// endsBefore reports whether next, which may start a chapter, is the first block after those that l covers.
func (l pageLimit) endsBefore(next doc.Block, startsChapter bool) bool {
	limited, isSection := l.block.(*doc.Heading)
	if !isSection {
		_, isBreak := next.(*doc.Break)
		return l.count > 0 && !isBreak
	}
	heading, isHeading := next.(*doc.Heading)
	return isHeading && heading.Level <= limited.Level || startsChapter && limited.Level > 1
}

// compression is how far a sequence is compressed to meet its page limit.
type compression struct {
	// isTight shrinks margins further, and ignores the minor penalties.
	isTight bool
	// imageScale applies to the images that have no explicit size, and scale to everything.
	imageScale, scale float64
}

// listCompressions returns the compressions in ascending order: spacing first, then images, and then the text.
func listCompressions() []compression {
	steps := []compression{{false, 1, 1}, {true, 1, 1}}
	for i := 1; i <= int(math.Round((1-minImageScale)/imageScaleStep)); i++ {
		steps = append(steps, compression{true, 1 - float64(i)*imageScaleStep, 1})
	}
	for i := 1; i <= int(math.Round((1-minTextScale)/textScaleStep)); i++ {
		steps = append(steps, compression{true, minImageScale, 1 - float64(i)*textScaleStep})
	}
	return steps
}

// fitPageLimit lays out s with the least compression that meets its limit. The result has an error if none does.
func fitPageLimit(d *documentLayout, s *sequence) *sequenceResult {
	result := layoutSequence(d, s, compression{imageScale: 1, scale: 1})
	if s.limit.count == 0 || len(result.pages) <= s.limit.count {
		return result
	}
	steps := listCompressions()[1:]
	results := make([]*sequenceResult, len(steps))
	index := sort.Search(len(steps), func(i int) bool {
		results[i] = layoutSequence(d, s, steps[i])
		return len(results[i].pages) <= s.limit.count
	})
	if index < len(steps) {
		return results[index]
	}
	result = results[len(steps)-1]
	subject := "this block"
	if heading, ok := s.limit.block.(*doc.Heading); ok {
		subject = fmt.Sprintf("%q", doc.Plain(heading.Inlines))
	}
	overflow := result.computeOverflow(s.limit.count, d.styles.countColumns(s))
	result.diagnostics.Errorf(s.limit.pos,
		"pages=%d cannot be met: even with tighter spacing, images at %.0f%% and text at %.0f%%, %s takes %d pages, "+
			"with %.0f mm of column (about %.0f lines) over; shorten it or raise pages",
		s.limit.count, 100*minImageScale, 100*minTextScale, subject, len(result.pages),
		math.Ceil(overflow*minTextScale/design.Millimeter), math.Ceil(overflow/result.area.LineHeight))
	return result
}
