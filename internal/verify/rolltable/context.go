package rolltable

import (
	"strings"
	"unicode"

	"rulebook/internal/doc"
)

// DiceAttribute is the key of the table attribute that declares its dice, or NoDice.
const (
	DiceAttribute = "dice"
	NoDice        = "none"
)

// maxBlocksAbove is enough for an instruction and a list of modifiers.
const maxBlocksAbove = 10

// tableContext is what surrounds a table. Only the dice notation in its text is read, never its words.
type tableContext struct {
	// declared is the dice attribute, or nil.
	declared                    *header
	caption, paragraph, heading []doc.Inline
	// hasText is set if there is a caption, or prose that may say how the roll is modified: above in the same section,
	// or directly below.
	hasText bool
}

// IsValidAttribute reports whether value can be that of DiceAttribute.
func IsValidAttribute(value string) bool {
	_, ok := parseHeader(value, inAttribute)
	return ok || strings.EqualFold(value, NoDice)
}

// newTableContext returns the context of the table at blocks[index], or false if it is declared to have no dice.
func newTableContext(blocks []doc.Block, index int) (_ tableContext, mayHaveDice bool) {
	getBlock := func(i int) doc.Block {
		if i < 0 || i >= len(blocks) {
			return nil
		}
		return blocks[i]
	}
	table := blocks[index].(*doc.Table)
	context, above := tableContext{caption: table.Caption, hasText: len(table.Caption) > 0}, index-1
	if setting, isSet := table.Setting(DiceAttribute); isSet {
		declared, ok := parseHeader(setting.Value, inAttribute)
		return tableContext{declared: &declared}, ok
	}
	if paragraph, ok := getBlock(above).(*doc.Paragraph); ok {
		context.paragraph, above = paragraph.Inlines, above-1
	}
	if heading, ok := getBlock(above).(*doc.Heading); ok {
		context.heading = heading.Inlines
	}
	for i := index - 1; i >= index-1-maxBlocksAbove && !isBlock[*doc.Heading](getBlock(i)) &&
		!isBlock[*doc.Table](getBlock(i)); i-- {
		context.hasText = context.hasText || isBlock[*doc.Paragraph](getBlock(i))
	}
	// A paragraph between two tables introduces the second.
	hasTextBelow := isBlock[*doc.Paragraph](getBlock(index+1)) && !isBlock[*doc.Table](getBlock(index+2))
	context.hasText = context.hasText || hasTextBelow || len(FindDice(normalizeText(context.heading))) > 0
	return context, true
}

func isBlock[T doc.Block](block doc.Block) bool {
	_, ok := block.(T)
	return ok
}

// findDiceAbove returns the dice of a first column whose label names none: those of the caption, else of the paragraph
// above, else of the heading above that. It returns nil if the nearest text that names any names several.
func (c tableContext) findDiceAbove(label string) *header {
	name, _, isModified := strings.Cut(label, "+")
	for i, inlines := range [][]doc.Inline{c.caption, c.paragraph, c.heading} {
		text := normalizeText(inlines)
		references := FindDice(expandShortDice(text))
		if len(references) == 0 {
			continue
		}
		h, ok := parseHeader(text, inTextAbove)
		if !ok {
			return nil
		}
		if i == 0 {
			h.origin = inCaption
		}
		// Under "Roll", dice are certain to be the table's if they are in the caption, or are the last thing before it.
		rest := expandShortDice(text)[references[len(references)-1].End:]
		h.bare = name != "" && isRollLabel(name) && (i == 0 || !strings.ContainsFunc(rest, unicode.IsLetter))
		h.modified = h.modified || isModified
		return &h
	}
	return nil
}

// declaresModifier reports whether the caption or the text above adds something to the dice, as in "2d6 + Edge".
func (c tableContext) declaresModifier(rolled header) bool {
	for _, inlines := range [][]doc.Inline{c.caption, c.paragraph, c.heading} {
		if h, ok := parseHeader(normalizeText(inlines), inTextAbove); ok && h.modified &&
			h.dice.String() == rolled.dice.String() {
			return true
		}
	}
	return false
}

func normalizeText(inlines []doc.Inline) string {
	return strings.Join(strings.Fields(doc.Plain(inlines)), " ")
}
