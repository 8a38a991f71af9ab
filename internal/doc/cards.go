package doc

import (
	"slices"
	"strconv"
)

// ClassCard marks the Div that each card is, in a document of cards. A Div of
// ClassBack is the back of the card that holds it, or else of those that follow it.
const ClassCard = "game-card"

// MaxCopies bounds a card's copies= setting.
const MaxCopies = 100

// Card is one of a document's cards.
type Card struct {
	// Attrs are those of its deck, then of the Divs that contain it, then its own.
	Attrs
	// DeckAttrs are those of its chapter and of the title above it.
	DeckAttrs Attrs
	Div       *Div
	Chapter   *Chapter
	// Name is its first heading's words, and Deck those of the title above it. Either may be "".
	Name, Deck string
	Front      []Block
	// Back is nil if neither the card nor its deck has one. SharedBack is set if it is the deck's.
	Back       *Div
	SharedBack bool
	// PrecedingHeadings are the headings between the card before and this one.
	PrecedingHeadings []*Heading
}

// Copies is how many of the card the sheets hold. It is 0 if the setting is no such number.
func (a Attrs) Copies() int {
	setting, isSet := a.Setting("copies")
	if !isSet {
		return 1
	}
	if count, err := strconv.Atoi(setting.Value); err == nil && count >= 1 && count <= MaxCopies {
		return count
	}
	return 0
}

// Cards returns the cards in order.
func (d *Document) Cards() (cards []Card) {
	var next Card
	var walk func(blocks []Block, ancestorAttrs Attrs)
	walk = func(blocks []Block, ancestorAttrs Attrs) {
		for _, block := range blocks {
			switch n := block.(type) {
			case *Heading:
				next.Deck, next.Back, next.PrecedingHeadings = Plain(n.Inlines), nil, append(next.PrecedingHeadings, n)
				next.DeckAttrs = mergeInheritedAttrs(next.Chapter.Attrs, ancestorAttrs, n.Attrs)
			case *Div:
				switch {
				case n.Has(ClassCard):
					cards, next.PrecedingHeadings = append(cards, next.fillFromDiv(n, ancestorAttrs)), nil
				case n.Has(ClassBack):
					next.Back, next.SharedBack = n, true
				default:
					walk(n.Blocks, mergeInheritedAttrs(ancestorAttrs, n.Attrs))
				}
			}
		}
	}
	for _, chapter := range d.Chapters {
		next = Card{
			Chapter: chapter, DeckAttrs: mergeInheritedAttrs(chapter.Attrs), PrecedingHeadings: next.PrecedingHeadings,
		}
		walk(chapter.Blocks, Attrs{})
	}
	return cards
}

// mergeInheritedAttrs returns the attributes that a card inherits from ancestors.
func mergeInheritedAttrs(ancestors ...Attrs) (attrs Attrs) {
	for _, ancestor := range ancestors {
		attrs.Merge(ancestor)
	}
	attrs.ID = ""
	attrs.RemoveClass(ClassBack)
	return attrs
}

func (c Card) fillFromDiv(div *Div, ancestorAttrs Attrs) Card {
	c.Div, c.Attrs = div, mergeInheritedAttrs(c.DeckAttrs, ancestorAttrs)
	c.Merge(div.Attrs)
	c.Pos = div.Pos
	for _, block := range div.Blocks {
		if back, ok := block.(*Div); !ok || !back.Has(ClassBack) {
			c.Front = append(c.Front, block)
		} else if c.Back == nil || c.SharedBack {
			c.Back, c.SharedBack = back, false
		} else {
			c.Back = &Div{Attrs: c.Back.Attrs, Blocks: slices.Concat(c.Back.Blocks, back.Blocks)}
		}
	}
	for block := range SectionBlocks(c.Front) {
		if h, ok := block.(*Heading); ok {
			c.Name = Plain(h.Inlines)
			break
		}
	}
	return c
}
