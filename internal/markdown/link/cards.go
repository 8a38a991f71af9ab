package link

import (
	"maps"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// wrapCards wraps each section of document, which has the card layout, in a Div of doc.ClassCard.
func wrapCards(document *doc.Document) (diagnostics diag.List) {
	for _, chapter := range document.Chapters {
		s := cardSplitter{level: findCardLevel(chapter), pos: chapter.Pos}
		chapter.Blocks = s.split(chapter.Blocks)
	}
	removeUnusedCards(document)
	cards := document.Cards()
	for _, card := range cards {
		for _, class := range card.Classes {
			if class != doc.ClassSecret { // The container that has this class is labeled and redacted as a whole.
				card.Div.AddClass(class)
			}
		}
		if setting, _ := card.Setting("copies"); card.Copies() == 0 {
			diagnostics.Errorf(setting.Pos, "copies must be a whole number from 0 to %d, not %q", doc.MaxCopies,
				setting.Value)
		}
	}
	if len(cards) == 0 {
		diagnostics.Errorf(document.Pos, "the document %q has no cards; each section of its chapters is one",
			document.Name)
	}
	return diagnostics
}

// removeUnusedCards removes the cards of document that have copies=0.
func removeUnusedCards(document *doc.Document) {
	for _, card := range document.Cards() {
		if card.Get("copies") != "0" {
			continue
		}
		isCard := func(block doc.Block) bool { return block == doc.Block(card.Div) }
		card.Chapter.Blocks = slices.DeleteFunc(card.Chapter.Blocks, isCard)
		for block := range doc.Blocks(card.Chapter.Blocks) {
			if div, ok := block.(*doc.Div); ok {
				div.Blocks = slices.DeleteFunc(div.Blocks, isCard)
			}
		}
		for block := range doc.Blocks(card.Div.Blocks) {
			maps.DeleteFunc(card.Chapter.Aliases, func(_ string, heading *doc.Heading) bool {
				return block == doc.Block(heading)
			})
		}
	}
}

// findCardLevel returns the level of the headings that start the cards of chapter: the top level, unless its headings
// are deck titles. A deck title has subheadings, and either is the only one or has no text of its own.
func findCardLevel(chapter *doc.Chapter) int {
	var headings []*doc.Heading
	hasNoText := map[*doc.Heading]bool{}
	var visit func(blocks []doc.Block) (markedLevel int)
	visit = func(blocks []doc.Block) (markedLevel int) {
		for _, block := range blocks {
			switch n := block.(type) {
			case *doc.Heading:
				if headings, hasNoText[n] = append(headings, n), true; n.Has(doc.ClassCard) {
					return n.Level
				}
				continue
			case *doc.Div:
				if n.Has(doc.ClassCard) {
					return noHeadingLevel
				}
				if n.Has(doc.ClassBack) {
					continue
				}
				if !n.Has(doc.ClassSidebar) {
					if markedLevel = visit(n.Blocks); markedLevel > 0 {
						return markedLevel
					}
					continue
				}
			}
			if len(headings) > 0 {
				hasNoText[headings[len(headings)-1]] = false
			}
		}
		return 0
	}
	if markedLevel := visit(chapter.Blocks); markedLevel > 0 {
		return markedLevel
	}
	topLevel, nextLevel, titleCount := noHeadingLevel, noHeadingLevel, 0
	for _, h := range headings {
		topLevel = min(topLevel, h.Level)
	}
	allHaveNoText := true
	for _, h := range headings {
		if h.Level == topLevel {
			titleCount, allHaveNoText = titleCount+1, allHaveNoText && hasNoText[h]
		} else {
			nextLevel = min(nextLevel, h.Level)
		}
	}
	if nextLevel < noHeadingLevel && (allHaveNoText || titleCount == 1 && headings[0].Level == topLevel) {
		return nextLevel
	}
	return topLevel
}

// noHeadingLevel is greater than any heading level.
const noHeadingLevel = 7

type cardSplitter struct {
	level int
	pos   diag.Pos
}

// split groups blocks into cards. Deck titles and a deck's back stay outside the cards.
func (s cardSplitter) split(blocks []doc.Block) (result []doc.Block) {
	var card *doc.Div
	for _, block := range blocks {
		div, _ := block.(*doc.Div)
		startCount := s.countCardStarts(block)
		switch h, _ := block.(*doc.Heading); {
		case div != nil && div.Has(doc.ClassCard), h != nil && h.Level < s.level:
			result, card = append(result, block), nil
			continue
		case div != nil && div.Has(doc.ClassBack):
			if card == nil || !slices.ContainsFunc(slices.Collect(doc.SectionBlocks(card.Blocks)), doc.IsHeading) &&
				s.level < noHeadingLevel {
				result, card = append(result, block), nil
				continue
			}
		case div != nil && startCount > 0 && !div.IsBox():
			div.Blocks, result, card = s.split(div.Blocks), append(result, div), nil
			continue
		case isPageBreak(block):
			continue
		}
		if card == nil || startCount > 0 {
			card = s.newCard(block)
			result = append(result, card)
		}
		card.Blocks = append(card.Blocks, block)
	}
	for _, block := range result {
		if card, ok := block.(*doc.Div); ok && card.Has(doc.ClassCard) && len(card.Blocks) > 1 {
			if _, endsWithDivider := card.Blocks[len(card.Blocks)-1].(*doc.Divider); endsWithDivider {
				card.Blocks = card.Blocks[:len(card.Blocks)-1] // The divider only separated two cards.
			}
		}
	}
	return result
}

func isPageBreak(block doc.Block) bool {
	n, ok := block.(*doc.Break)
	return ok && n.Page
}

// countCardStarts returns the number of cards and decks that start in block.
func (s cardSplitter) countCardStarts(block doc.Block) (count int) {
	switch n := block.(type) {
	case *doc.Heading:
		if n.Level <= s.level && s.level < noHeadingLevel {
			return 1
		}
	case *doc.Div:
		if n.Has(doc.ClassCard) {
			return 1
		}
		if !n.Has(doc.ClassBack) && !n.Has(doc.ClassSidebar) {
			for _, inner := range n.Blocks {
				count += s.countCardStarts(inner)
			}
		}
	}
	return count
}

// newCard returns an empty card with the position of first and, if that is a heading, its attributes.
func (s cardSplitter) newCard(isFirst doc.Block) *doc.Div {
	card := &doc.Div{Attrs: doc.NewClassAttrs(doc.ClassCard)}
	card.Pos = s.pos
	if h, ok := isFirst.(*doc.Heading); ok {
		card.Merge(h.Attrs)
		h.Classes, h.Settings = nil, nil
		if card.RemoveClass(doc.ClassUnlisted) {
			h.AddClass(doc.ClassUnlisted)
		}
	}
	for block := range doc.Blocks([]doc.Block{isFirst}) {
		for _, textRun := range doc.TextRuns(block) {
			for inline := range doc.Inlines(textRun) {
				if text, ok := inline.(*doc.Text); ok && text.Pos.File != "" {
					card.Pos = text.Pos
					return card
				}
			}
		}
	}
	return card
}
