package serve

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
)

// findNearestItem returns the position of the text or image whose source is nearest to target, a position in a file
// named by its real path.
func findNearestItem(document *frame.Document, target diag.Pos) (pageIndex int, y float64, found bool) {
	if target.File == "" {
		return 0, 0, false
	}
	isTargetFile := map[string]bool{"": false}
	minDistance := math.Inf(1)
	for i, page := range document.Pages {
		for item, transform := range walkItems(page.Items) {
			var pos diag.Pos
			var origin frame.Point
			switch item := item.(type) {
			case frame.Text:
				if item.Element != nil { // A running head repeats text from elsewhere.
					pos, origin = item.Pos, frame.Point{X: item.X, Y: item.Y}
				}
			case frame.Image:
				pos, origin = item.Pos, frame.Point{X: item.X, Y: item.Y}
			}
			isTarget, known := isTargetFile[pos.File]
			if !known {
				isTarget = workspace.RealPath(pos.File) == target.File
				isTargetFile[pos.File] = isTarget
			}
			// Of two equally near items, the first is in the table of contents.
			if isTarget && measureDistance(pos, target) <= minDistance {
				pageIndex, y, found, minDistance = i, transform.Apply(origin).Y, true, measureDistance(pos, target)
			}
		}
	}
	return pageIndex, y, found
}

// measureDistance is in lines. Within a line it prefers a run that starts before target.
func measureDistance(run, target diag.Pos) float64 {
	const maxColumns = 1 << 20
	columnFraction := float64(target.Col-run.Col) / maxColumns
	if columnFraction < 0 {
		columnFraction = 0.5 - columnFraction
	}
	return math.Abs(float64(target.Line-run.Line)) + columnFraction
}

// findSourceAt returns the source position of the topmost word or image at point on page, or the zero Pos.
func (d *documentPreview) findSourceAt(page *frame.Page, point frame.Point) (pos diag.Pos) {
	contains := func(box frame.Box) bool {
		return box.X <= point.X && point.X <= box.X+box.Width && box.Y <= point.Y && point.Y <= box.Y+box.Height
	}
	for item, transform := range walkItems(page.Items) {
		switch item := item.(type) {
		case frame.Image:
			if item.Pos.File != "" && contains(transform.Bounds(item.Box)) {
				pos = item.Pos
			}
		case frame.Text:
			run := placedRun{Text: item, transform: transform}
			if !contains(run.measureRange(0, len(item.Text))) {
				continue
			}
			offset := 0
			for word := range strings.SplitAfterSeq(item.Text, " ") {
				if contains(run.measureRange(offset, offset+len(word))) {
					pos = d.findWordSource(item, offset)
				}
				offset += len(word)
			}
		}
	}
	return pos
}

// findWordSource returns the source position of the word at offset in run. A run has only the position of its first
// character and may span several source lines, so its letters are aligned with those of the document tree.
func (d *documentPreview) findWordSource(run frame.Text, offset int) diag.Pos {
	if run.Pos.File == "" || run.Pos.File == d.book.Plan.Pos.File {
		return d.findSettingSource(run)
	}
	// A run may start after its Pos: after a drop cap, or inside a printed value.
	const maxSkippedLetters = 2000
	runLetters, wordIndex := extractLetters(run.Text), len(extractLetters(run.Text[:offset]))
	texts := listTexts(d.source)
	for i, text := range texts {
		skipped := int(run.Pos.Col - text.Pos.Col)
		if text.Pos.File != run.Pos.File || text.Pos.Line != run.Pos.Line ||
			skipped < 0 || skipped >= utf8.RuneCountInString(text.Value) {
			continue
		}
		letters, positions := collectLetters(texts[i:], skipped, len(runLetters)+maxSkippedLetters)
		for start := 0; start+len(runLetters) <= len(letters) && wordIndex < len(runLetters); start++ {
			if slices.Equal(letters[start:start+len(runLetters)], runLetters) {
				return positions[start+wordIndex]
			}
		}
	}
	return run.Pos
}

// findSettingSource returns the key in book.toml whose value run prints, such as the title on the cover.
func (d *documentPreview) findSettingSource(run frame.Text) diag.Pos {
	book, keyPositions := d.book.Doc, d.book.Plan.KeyPositions
	documentTitlePos := d.source.Pos
	for path, pos := range keyPositions {
		if titlePos, ok := keyPositions[path+"/title"]; ok && path != "" && pos == d.source.Pos {
			documentTitlePos = titlePos
		}
	}
	best, bestLength := run.Pos, math.MaxInt
	for _, setting := range []struct {
		value string
		pos   diag.Pos
	}{
		{book.Title, keyPositions["/title"]}, {book.Subtitle, keyPositions["/subtitle"]},
		{book.Author, keyPositions["/author"]}, {book.Description, keyPositions["/description"]},
		{book.Edition, keyPositions["/edition"]}, {d.source.Title, documentTitlePos},
	} {
		letters, runLetters := string(extractLetters(setting.value)), string(extractLetters(run.Text))
		if runLetters != "" && strings.Contains(letters, runLetters) && len(letters) < bestLength {
			best, bestLength = setting.pos, len(letters)
		}
	}
	return best
}

func listTexts(document *doc.Document) (texts []*doc.Text) {
	for _, chapter := range document.Chapters {
		for inline := range chapter.AllInlines() {
			if text, ok := inline.(*doc.Text); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// extractLetters returns the letters and digits of text in lower case, which styling and line breaking preserve.
func extractLetters(text string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !isLetterOrDigit(r) })
}

// collectLetters returns the first count letters and digits of texts after skipped characters, with their positions.
func collectLetters(texts []*doc.Text, skipped, count int) (letters []rune, positions []diag.Pos) {
	for _, text := range texts {
		for column, r := range []rune(text.Value) {
			if len(letters) == count {
				return letters, positions
			}
			if column >= skipped && isLetterOrDigit(r) {
				pos := text.Pos
				if !text.Figure.IsPrinted() {
					pos = pos.Right(column)
				}
				letters, positions = append(letters, unicode.ToLower(r)), append(positions, pos)
			}
		}
		skipped = 0
	}
	return letters, positions
}
