package dice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse parses dice notation, case-insensitively. An error includes the column. The limits are 1,000 characters, 200
// dice, 10,000 sides to a die and totals of 1,000,000,000.
func Parse(notation string) (Expr, error) {
	if utf8.RuneCountInString(notation) > maxLength {
		return Expr{}, fmt.Errorf("dice notation is longer than the limit of %d characters", maxLength)
	}
	p := parser{text: []rune(notation)}
	e := p.parseSum()
	if p.skipSpace(); p.offset < len(p.text) {
		p.failExpecting("+, − or ×")
	}
	if p.err != nil {
		return Expr{}, fmt.Errorf("dice %q, column %d: %w", notation, p.errorOffset+1, p.err)
	}
	return e, nil
}

// A parser records its first error and then accepts no more tokens, so that parsing terminates.
type parser struct {
	text                []rune
	offset, errorOffset int
	err                 error
	// listDepth is the number of open lists. Inside one, a comma is not a thousands separator.
	listDepth int
}

func (p *parser) parseSum() Expr {
	var e Expr
	for sign := defaultToPositive(p.parseSign()); sign != 0; sign = p.parseSign() {
		start := p.skipSpace()
		e = e.Add(p.parseProduct().multiplyBy(sign))
		p.fail(start, e.validate())
	}
	return e
}

func (p *parser) parseProduct() Expr {
	e := p.parseOperand()
	for p.skipSpace(); p.accept("×", "x", "*"); p.skipSpace() {
		start := p.skipSpace()
		by := p.parseOperand()
		if len(by.terms) > 0 {
			e, by = by, e
		}
		switch {
		case len(by.terms) > 0:
			p.fail(start, errors.New("dice can be multiplied only by a number"))
		case e.computeMagnitudeBound()*by.computeMagnitudeBound() > maxNumber:
			p.fail(start, errTooLarge)
		case by.constant == 0:
			e = Expr{}
		default:
			e = e.multiplyBy(by.constant)
		}
	}
	return e
}

func (p *parser) parseOperand() Expr {
	defer p.skipFlavor()
	start := p.skipSpace()
	if p.accept("{") {
		return p.parseRollPool()
	}
	if p.accept("(") {
		e := p.parseSum()
		if p.skipSpace(); !p.accept(")") {
			p.failExpecting("a closing parenthesis")
		}
		return e
	}
	if lowest := p.accept("min("); lowest || p.accept("max(") {
		return p.parseExtreme(lowest)
	}
	n, found := p.parseNumber()
	if !p.accept("d") {
		if !found {
			p.failExpecting("dice or a number")
		}
		return Expr{constant: n}
	}
	t := Term{Count: 1, Factor: 1}
	if found {
		t.Count = n
	}
	p.parseSides(&t)
	t.Explodes = p.acceptExplosion(t)
	p.parseReroll(&t)
	p.parseFaceLimits(&t)
	p.parseKeep(&t)
	p.parseFaceLimits(&t)
	p.parseSuccessCount(&t)
	if p.fail(start, t.validate()); p.err != nil {
		return Expr{}
	}
	return Expr{terms: []Term{t}}
}

func (p *parser) parseExtreme(lowest bool) Expr {
	var rolls []Expr
	p.parseList(")", func() { rolls = append(rolls, p.parseSum()) })
	if len(rolls) < 2 {
		p.fail(p.offset-1, errors.New("max and min need two rolls or more, with commas between"))
	}
	if p.err != nil {
		return Expr{}
	}
	return Expr{terms: []Term{{Lowest: lowest, Factor: 1, alternatives: &rolls}}}
}

func (p *parser) parseList(end string, item func()) {
	p.listDepth++
	for extra := true; extra; extra = p.accept(",") {
		item()
		p.skipSpace()
	}
	if p.listDepth--; !p.accept(end) {
		p.failExpecting("a comma or " + end)
	}
}

func (p *parser) parseCustomFaces(t *Term) {
	var faces []int
	p.parseList("}", func() { faces = append(faces, p.parseSignedNumber("the number on a face")) })
	slices.Sort(faces)
	t.Sides, t.customFaces = len(faces), strings.ReplaceAll(strings.Trim(fmt.Sprint(faces), "[]"), " ", ",")
}

func (p *parser) parseReroll(t *Term) {
	if t.RerollsAll = p.accept("rr"); t.RerollsAll || p.accept("ro", "r") {
		t.Reroll = p.parseFaceTest("the face to reroll")
	}
}

func (p *parser) parseSuccessCount(t *Term) {
	end := p.offset
	start := p.skipSpace()
	pass := p.parseCountTest(t.Sides)
	if t.Compare, t.Target = pass.Compare, pass.Target; pass.Compare == "" {
		p.offset = end
		return
	}
	if t.Explodes && unicode.ToLower(p.text[start]) != 'c' {
		// In other programs, a comparison after ! selects the faces that explode.
		p.fail(start, errors.New("to count exploding dice, write 5d10>=8! with the ! last"))
	}
	if p.accept("f") {
		t.Fail = p.parseFaceTest("the face that fails")
	} else if p.accept("df") {
		t.Fail = p.parseOptionalFaceTest(1)
	}
	t.Explodes = t.Explodes || p.acceptExplosion(*t)
}

// parseFaceTest reads a comparison, or one face.
func (p *parser) parseFaceTest(description string) Test {
	if test := p.parseComparison(); test.Compare != "" {
		return test
	}
	return Test{"=", p.expectNumber(description)}
}

func (p *parser) parseSides(t *Term) {
	switch {
	case p.accept("%"):
		t.Sides = 100
	case p.accept("{"):
		p.parseCustomFaces(t)
	case p.accept("f"):
		t.Sides, t.Fudge = 3, true
	default:
		t.Sides = p.expectNumber("the number of sides")
	}
}

func (p *parser) parseKeep(t *Term) {
	start, drop := p.offset, false
	switch {
	case p.accept("kl"):
		t.Lowest = true
	case p.accept("kh", "k"):
	case p.accept("dh"):
		t.Lowest, drop = true, true
	case p.accept("dl", "d"):
		drop = true
	default:
		return
	}
	n, found := p.parseNumber()
	if !found {
		n = 1
	}
	if drop {
		n = t.Count - n
	}
	switch {
	case n < 1:
		p.fail(start, errors.New("at least one die must be kept"))
	case n > t.Count:
		p.fail(start, fmt.Errorf("cannot keep %d dice out of %d", n, t.Count))
	case n == t.Count:
		t.Lowest = false
	default:
		t.Keep = n
	}
}

func (p *parser) parseComparison() (t Test) {
	switch {
	case p.accept(">=", "≥"):
		t.Compare = ">="
	case p.accept("<=", "≤"):
		t.Compare = "<="
	case p.accept(">"):
		t.Compare, t.Target = ">=", 1
	case p.accept("<"):
		t.Compare, t.Target = "<=", -1
	case p.accept("="):
		t.Compare = "="
	default:
		return t
	}
	start := p.skipSpace()
	if t.Target += p.parseSignedNumber("a number to compare with"); abs(t.Target) > maxNumber {
		p.fail(start, errTooLarge)
	}
	return t
}

func (p *parser) parseSignedNumber(description string) int {
	sign := defaultToPositive(p.parseSign())
	p.skipSpace()
	return sign * p.expectNumber(description)
}

// parseSign returns 1 or -1, or 0 when no sign is next. Typeset books use an en
// dash for minus as often as the true sign.
func (p *parser) parseSign() int {
	p.skipSpace()
	switch {
	case p.accept("+"):
		return 1
	case p.accept("-", minus, "–"):
		return -1
	}
	return 0
}

func defaultToPositive(sign int) int {
	if sign == 0 {
		return 1
	}
	return sign
}

func (p *parser) parseNumber() (value int, found bool) {
	start := p.offset
	var n int64
	for ; p.countDigitsAt(p.offset) > 0 || p.offset > start && p.isAtThousandsSeparator(); p.offset++ {
		if p.text[p.offset] == ',' {
			continue
		}
		if n = n*10 + int64(p.text[p.offset]-'0'); n > maxNumber {
			p.fail(start, errTooLarge)
			return 0, true
		}
	}
	return int(n), p.offset > start
}

func (p *parser) isAtThousandsSeparator() bool {
	return p.listDepth == 0 && p.offset < len(p.text) && p.text[p.offset] == ',' && p.countDigitsAt(p.offset+1) == 3
}

func (p *parser) countDigitsAt(i int) int {
	n := 0
	for i+n < len(p.text) && '0' <= p.text[i+n] && p.text[i+n] <= '9' {
		n++
	}
	return n
}

func (p *parser) expectNumber(description string) int {
	n, found := p.parseNumber()
	if !found {
		p.failExpecting(description)
	}
	return n
}

// accept consumes the first of tokens that comes next, and reports whether any did.
func (p *parser) accept(tokens ...string) bool {
	if p.err != nil {
		return false
	}
next:
	for _, token := range tokens {
		end := p.offset
		for _, r := range token {
			if end == len(p.text) || unicode.ToLower(p.text[end]) != r {
				continue next
			}
			end++
		}
		p.offset = end
		return true
	}
	return false
}

func (p *parser) skipSpace() int {
	for p.offset < len(p.text) && unicode.IsSpace(p.text[p.offset]) {
		p.offset++
	}
	return p.offset
}

func (p *parser) failExpecting(description string) {
	if p.offset == len(p.text) {
		p.fail(p.offset, fmt.Errorf("expected %s, but the notation ends", description))
	} else {
		p.fail(p.offset, fmt.Errorf("expected %s, not %q", description, string(p.text[p.offset])))
	}
}

func (p *parser) fail(offset int, err error) {
	if p.err == nil && err != nil {
		p.err, p.errorOffset = err, offset
	}
}
