package rolltable

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"rulebook/dice"
	"rulebook/internal/source/lazy"
)

// DiceReference is dice notation in running text.
type DiceReference struct {
	// Start and End are byte offsets.
	Start, End int
	Dice       dice.Expr
}

// termPattern matches one term, with the operator that joins it to the last.
var termPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		space  = `[ \x{a0}\x{2009}\x{202f}]?`
		number = `\d+(?:[,\x{a0}\x{202f}]\d{3}\b|\.000\b)*`
		test   = `(?:[<>]=?|[≥≤])\d+`
		face   = `(?:=?\d+|` + test + `)`
		die    = `\d*d(?:\d+|%|f|\{[-−+\d, ]+\})|\d+w\d+`
		pool   = `(?:(?:x` + face + `?)?c[sf]` + face + `?|` + test + `)(?:d?f` + face + `)?`
		keep   = `(?:k[hl]?\d*|d[hl]\d*|d\d+)`
		limits = `(?:m(?:in|ax)\d+)*`
		choice = `(?:max|min)\((?:[^()]|\([^()]*\))+\)|\{[^{}]+\}` + keep
		term   = choice + `|(?:` + die + `)(?:r[ro]?` + face + `)?` + limits + keep + `?` + limits + `(?:` +
			pool + `)?` +
			`(?:x(?:[<>]=?|=)\d+|x\b)?`
		flavor = `(?:\[\pL[^\[\]]{0,40}\])?`
	)
	return regexp.MustCompile(`(?i)^(?:` + space + `([-+−–×x*])` + space + `)?(` + term + `|` + number + `)` + flavor)
})

// FindDice returns the dice that text mentions, in order, each with all that
// is plainly added to it: "2d6 + 3" in "2d6 + 3 fire", but "2d6" in "2d6 + rank".
func FindDice(text string) []DiceReference {
	var found []DiceReference
	for i := 0; i+1 < len(text); i++ {
		isChoice := text[i] == 'm' && hasPrefix(text[i:], "max(", "min(") || text[i] == '{'
		if next := text[i+1]; !isChoice && (!isDieLetter(text[i]) ||
			!isDigit(next) && next != '%' && next != 'F' && next != '{') {
			continue
		}
		start := len(strings.TrimRight(text[:i], "0123456789"))
		if !startsWord(text, start) {
			continue
		}
		end := findNotationEnd(text, start)
		if end <= i || unsupportedExplosionPattern().MatchString(text[end:]) {
			continue
		}
		hasCount := start < i
		start -= len(findLeadingMinus(text[:start]))
		if e, err := dice.Parse(normalizeNotation(text[start:end])); err == nil &&
			isPlausible(e, hasCount || text[i+1] == '{') {
			found = append(found, DiceReference{Start: start, End: end, Dice: e})
		} else if isChoice {
			continue // There may be dice among its words.
		}
		i = end - 1
	}
	return found
}

// unsupportedExplosionPattern matches the rest of notation that is not supported, as in 5d10!>8 and 4d6!kh3. The dice
// before it alone would be a different roll.
var unsupportedExplosionPattern = lazy.Regexp(`^!{1,2}(?:[<>=≥≤]|\d|[kd][hl]?\d|k[hl]\b|[op]\b)`)

var spacedNumberPattern = lazy.Regexp(`^\pZ\d`)

func isDieLetter(c byte) bool { return c|0x20 == 'd' || c|0x20 == 'w' }

var groupSeparatorPattern = lazy.Regexp(`(\d)(?:[.’\x{a0}\x{202f}](\d{3})\b|,(000))`)

// removeGroupSeparators removes the thousands separators of any language. A comma is removed only before "000", because
// it may separate a list.
func removeGroupSeparators(text string) string {
	for strings.ContainsAny(text, "0123456789") && strings.ContainsAny(text, ",.’\u00a0\u202f") &&
		groupSeparatorPattern().MatchString(text) {
		text = groupSeparatorPattern().ReplaceAllString(text, "$1$2$3")
	}
	return text
}

// normalizeNotation reads the W of "2W6", which stands for Würfel.
func normalizeNotation(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(removeGroupSeparators(text), "w", "d"), "W", "d")
}

// findLeadingMinus returns the sign that ends text, if it joins no words and makes no range.
func findLeadingMinus(text string) string {
	for _, sign := range []string{"−", "-", "–"} {
		if rest, signed := strings.CutSuffix(text, sign); signed {
			if before, _ := utf8.DecodeLastRuneInString(rest); rest == "" || unicode.IsSpace(before) ||
				strings.ContainsRune("([/", before) {
				return sign
			}
		}
	}
	return ""
}

// isExplosionMark reports whether a ! belongs to the dice, and does not end an exclamation,
// given the text before the dice and the rest after the mark. It does if the
// sentence goes on, or there is none.
func isExplosionMark(before, rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " \u00a0"))
	before = strings.TrimRight(before, " +-−–")
	switch {
	case hasPrefix(rest, "!", "?"):
		return false
	case rest == "" || next == ')':
		return before == "" || strings.HasSuffix(before, "(") || strings.HasSuffix(before, ":")
	case strings.ContainsRune("-−–", next):
		return termPattern().MatchString(rest)
	}
	return rest[0] == ' ' && unicode.IsLower(next) || strings.ContainsRune(".,;:/+×*", next)
}

func findNotationEnd(text string, start int) int {
	end, beforeConstant := start, -1
	for {
		m := termPattern().FindStringSubmatch(text[end:])
		if m != nil && strings.HasSuffix(strings.ToLower(m[0]), "x") &&
			spacedNumberPattern().MatchString(text[end+len(m[0]):]) {
			m[0] = m[0][:len(m[0])-1] // In "2d6x 10", the x multiplies.
		}
		if m == nil || end > start && m[1] == "" || !endsTerm(text[end+len(m[0]):]) {
			break
		}
		isDice, isProduct := strings.ContainsAny(m[2], "dDwW"), strings.ContainsAny(m[1], "×xX*")
		rest := text[end+len(m[0]):]
		if hasDecimalComma := len(rest) > 1 && rest[0] == ',' && isDigit(rest[1]); isProduct &&
			(isDice || hasDecimalComma) {
			return end
		}
		if beforeConstant = -1; !isDice && !isProduct {
			beforeConstant = end
		}
		if end += len(m[0]); hasPrefix(rest, "!") && canExplode(m[2]) &&
			(strings.Contains(text[start:end], "!") || isExplosionMark(text[:start], rest[1:])) {
			end++
		}
	}
	// In "1d8 + 2 × level", the 2 belongs to the level.
	if beforeConstant >= 0 && hasPrefix(strings.TrimLeft(text[end:], " \u00a0"), "×", "x ", "*", "times ") {
		return beforeConstant
	}
	return end
}

func canExplode(term string) bool {
	_, err := dice.Parse(normalizeNotation(term) + "!")
	return err == nil
}

// isPlausible distinguishes dice from names such as "room D7". Without a count, only common die sizes are accepted.
func isPlausible(e dice.Expr, hasCount bool) bool {
	terms := e.Terms()
	common := []int{2, 3, 4, 6, 8, 10, 12, 20, 30, 66, 100, 666, 1000}
	if len(terms) > 0 && terms[0].Rolls() != nil {
		return slices.ContainsFunc(terms[0].Rolls(), func(roll dice.Expr) bool { return len(roll.Terms()) > 0 })
	}
	return len(terms) > 0 && (hasCount || slices.Contains(common, terms[0].Sides))
}

func startsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	isDecimal := before == '.' && at > 1 && isDigit(text[at-2])
	return !isWordRune(before) && before != '#' && !isDecimal
}

func endsTerm(rest string) bool {
	if len(rest) > 1 && isDigit(rest[1]) && strings.IndexByte("xX.", rest[0]) >= 0 {
		return rest[0] != '.'
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return !isWordRune(next) && next != '%'
}

// isWordRune reports whether r continues a word. It excludes scripts that put no space between words.
func isWordRune(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLower(r) || unicode.IsUpper(r)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
