package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/layout/tree"
)

// cardsLayout is the mode of a deck. Each face of a card is a generated chapter with a sequence of its own.
type cardsLayout struct {
	*documentLayout
	faces []cardFace
}

type cardFace struct {
	doc.Card
	isBack   bool
	sequence *sequence
}

// isDeckBack reports whether f is a back that all the cards of its deck share.
func (f cardFace) isDeckBack() bool { return f.isBack && (f.Back == nil || f.SharedBack) }

func (c *cardsLayout) collectChapters() {
	for _, card := range c.document.Cards() {
		front := card.Front
		if card.Has(doc.ClassSecret) {
			front = append(slices.Clip(front), newCardLine("stamp", c.book.Locale().Translate("secret"), card))
		}
		if c.addFace(cardFace{Card: card}, card.Attrs, front); !c.print.Backs {
			continue
		}
		face, attrs, back := cardFace{Card: card, isBack: true}, card.Attrs, card.Back
		if back == nil {
			back = c.newDeckBack(card)
		}
		if face.isDeckBack() { // Face down, no card may differ from another.
			attrs = card.DeckAttrs
			attrs.AddClass(doc.ClassCard, "deck")
		}
		attrs.ID = ""
		attrs.Merge(back.Attrs)
		attrs.Pos = cmp.Or(back.Pos, card.Pos)
		c.addFace(face, attrs, back.Blocks)
	}
}

func (c *cardsLayout) addFace(face cardFace, attrs doc.Attrs, blocks []doc.Block) {
	chapter := &doc.Chapter{Attrs: attrs, Pos: cmp.Or(attrs.Pos, face.Chapter.Pos)}
	chapter.Hash = memo.NewHasher().AddHash(face.Chapter.Hash).AddString(strconv.Itoa(len(c.faces)), face.Deck,
		c.document.Stamp).Sum()
	face.sequence, blocks = &sequence{chapter: chapter}, tree.HoistFloats(blocks)
	if i := slices.IndexFunc(blocks, isFullPageImage); i >= 0 && len(blocks) > 1 {
		face.sequence.background, blocks = asImage(blocks[i]), slices.Concat(blocks[:i], blocks[i+1:])
	}
	for block := range doc.Blocks(blocks) {
		if heading, ok := block.(*doc.Heading); ok {
			c.outline.roles[heading] = doc.OutlineRole{Unlisted: face.isBack || heading.Has(doc.ClassUnlisted)}
		}
	}
	c.faces, c.outline.chapters, c.outline.blocks[chapter] = append(c.faces, face),
		append(c.outline.chapters, chapter), blocks
}

func newCardLine(class, text string, card doc.Card) doc.Block {
	return &doc.Paragraph{Attrs: doc.NewClassAttrs(class), Inlines: []doc.Inline{&doc.Text{Value: text, Pos: card.Pos}}}
}

// newDeckBack returns the back of a card that has none: the title of its deck, above that of the book.
func (c *cardsLayout) newDeckBack(card doc.Card) *doc.Div {
	back, deck := &doc.Div{Attrs: doc.NewClassAttrs(doc.ClassBack)}, cmp.Or(card.Deck, c.document.Title)
	for _, line := range []generatedLine{
		{"p", "deck-title", deck}, {"p", "book-title", c.book.Title}, {"p", "stamp", c.book.EditionMark(c.document)},
	} {
		if line.text != "" && (line.text != deck || line.class == "deck-title") {
			back.Blocks = append(back.Blocks, newCardLine(line.class, line.text, card))
		}
	}
	return back
}

// splitSequences returns the sequence of each face. A link to a chapter or to a deck leads to its first card.
func (c *cardsLayout) splitSequences() (sequences []*sequence) {
	usedBacks := map[*doc.Div]bool{}
	for _, face := range c.faces {
		s := face.sequence
		s.pageName = c.styles.articles[s.chapter].PageName
		for i, block := range c.styles.blocks[s.chapter] {
			s.items = append(s.items, sequenceItem{chapter: s.chapter, block: block, index: i})
		}
		if c.anchors.chapters[face.Chapter] == nil {
			s.destinations = append(s.destinations, c.anchors.addChapter(face.Chapter))
		}
		if face.isBack {
			s.isArtifact, usedBacks[face.Back] = face.Back == nil || usedBacks[face.Back], true
		} else {
			s.unprintedHeadings, s.unprintedBlock = face.PrecedingHeadings, face.Div
		}
		sequences = append(sequences, s)
	}
	return sequences
}

func (c *cardsLayout) layout() {
	if len(c.sequences) == 0 {
		c.diagnostics.Errorf(c.document.Pos, "the document %q has no cards left", c.document.Name)
	}
	c.layoutSequences(c.sequences)
	resolveReferences(c.documentLayout)
	for _, face := range c.faces {
		c.reportOverflow(face)
	}
}

func (c *cardsLayout) checkFit() bool {
	c.layout()
	return !c.diagnostics.HasErrors()
}

// reportOverflow reports an error if the content of face does not fit on it.
func (c *cardsLayout) reportOverflow(face cardFace) {
	const tolerance = 0.5
	result := face.sequence.result
	overflow := result.computeOverflow(1, 1) - result.pages[0].UnusedHeight()
	if len(result.pages) == 1 && overflow < tolerance {
		return
	}
	subject := "this card"
	if name := strings.TrimSpace(face.Name); name != "" {
		subject = fmt.Sprintf("the card %q", name)
	}
	if face.isDeckBack() {
		subject = fmt.Sprintf("the back of the deck %q", cmp.Or(face.Deck, c.document.Title))
	} else if face.isBack {
		subject = "the back of " + subject
	}
	c.diagnostics.Errorf(face.sequence.chapter.Pos,
		"the text of %s does not fit, by about %.0f mm; shorten it, give it the class .small, "+
			"or choose a smaller font_size or a larger card",
		subject, max(1, math.Ceil(overflow/design.Millimeter)))
}
