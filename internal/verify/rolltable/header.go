package rolltable

import (
	"strings"
	"unicode"

	"rulebook/dice"
	"rulebook/internal/source/lazy"
)

// diceOrigin says where a column's dice are named.
type diceOrigin uint8

const (
	inAttribute diceOrigin = iota
	inHeader
	inCaption
	inTextAbove
)

// header is what a column's header, or the text that stands for it, declares about its dice.
type header struct {
	dice               dice.Expr
	origin             diceOrigin
	modified, explodes bool
	// explodingDice has the dice as written, if they explode. The rows are checked against dice that do not.
	explodingDice dice.Expr
	// bare is set if the header has no words but "Roll" and a title or modifier after the dice. Other words may name a
	// use of the dice, as in "Melee d20", or another quantity, as in "Hit points (d8)".
	bare bool
	// dashed is set when a dash follows the dice. It starts a title in "d6 - Weather", and subtracts in "d6 - Armor".
	dashed bool
	// digitDice has the dice of "d6;d6", which are rolled one after the other and not added.
	digitDice []dice.Expr
}

var (
	uncountedDicePattern  = lazy.Regexp(`\b(?:[dD]\d+|[wW](?:[3468]|10|12|20|66|100))\b`)
	sidelessDicePattern   = lazy.Regexp(`\b[1-9][dD]\b(?:[^%]|$)`)
	percentileDicePattern = lazy.Regexp(`(?i)\b1?d00\b`)
	digitDicePattern      = lazy.Regexp(`(?i)^(?:dice: ?)?1?d([2-9]) ?; ?1?d([2-9])$`)
)

// expandShortDice rewrites notation that is recognized at a table but not in prose, where it could be a name: "d7",
// "W6", "d00", and "2D" for six-sided dice.
func expandShortDice(text string) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	text = percentileDicePattern().ReplaceAllString(text, "d100")
	text = sidelessDicePattern().ReplaceAllStringFunc(text, func(s string) string { return s[:2] + "6" + s[2:] })
	if len(FindDice(text)) > 0 {
		return text
	}
	return uncountedDicePattern().ReplaceAllString(text, "1$0")
}

// parseHeader reads text that names one dice expression, perhaps several times.
func parseHeader(text string, origin diceOrigin) (header, bool) {
	if match := digitDicePattern().FindStringSubmatch(text); match != nil {
		combined, err := dice.Parse("d" + match[1] + "×10+d" + match[2])
		digitDice := []dice.Expr{dice.D(1, int(match[1][0]-'0')), dice.D(1, int(match[2][0]-'0'))}
		return header{dice: combined, origin: origin, bare: true, digitDice: digitDice}, err == nil
	}
	text = expandShortDice(text)
	references := FindDice(text)
	if len(references) == 0 {
		return header{}, false
	}
	last := references[len(references)-1]
	for _, reference := range references {
		if reference.Dice.String() != last.Dice.String() {
			return header{}, false
		}
	}
	h := header{dice: last.Dice, origin: origin}
	if notation := last.Dice.String(); strings.Contains(notation, "!") {
		h.dice, _ = dice.Parse(strings.ReplaceAll(notation, "!", "")) // The notation is valid without the mark.
		h.explodingDice, h.explodes = last.Dice, true
	}
	before, after := text[:last.Start], strings.TrimLeft(text[last.End:], " \u00a0()")
	h.dashed = origin != inAttribute && hasPrefix(after, "- ", "–", "—")
	isAdded := !h.dashed && hasPrefix(after, "+", "−", "-", "–", "±")
	h.modified = isAdded || strings.HasSuffix(strings.TrimSpace(before), "+")
	h.explodes = h.explodes || origin <= inHeader && strings.HasPrefix(after, "!")
	isTitled := h.dashed || strings.HasPrefix(after, ":")
	h.bare = origin == inAttribute || h.explodes || isRollLabel(before) && (isAdded || isTitled || isRollLabel(after))
	return h, true
}

// isRollLabel reports whether text has no words, or only "Roll".
func isRollLabel(text string) bool {
	word := strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return word == "" || strings.EqualFold(word, "roll")
}

// resolveHeaders returns the dice of each column, or nil for one that has none. The table's attribute overrides the
// first header that names dice. If none does, the first column takes the dice of the attribute or the text above.
func resolveHeaders(labels []string, context tableContext) (headers []*header, found bool) {
	headers = make([]*header, len(labels))
	for x, label := range labels {
		if h, ok := parseHeader(label, inHeader); ok {
			if !found && context.declared != nil {
				h = *context.declared
			}
			headers[x], found = &h, true
		}
	}
	if found {
		return headers, true
	}
	if headers[0] = context.declared; headers[0] == nil {
		headers[0] = context.findDiceAbove(labels[0])
	}
	return headers, headers[0] != nil
}
