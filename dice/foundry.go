package dice

import (
	"errors"
	"fmt"
	"slices"
)

// This file parses the parts of Foundry VTT's notation that differ from the package's own.

// skipFlavor consumes a label such as [fire], which does not affect the total.
func (p *parser) skipFlavor() {
	if !p.accept("[") {
		return
	}
	if length := slices.Index(p.text[p.offset:], ']'); length >= 0 {
		p.offset += length + 1
	} else {
		p.fail(p.offset-1, errors.New("this [ has no ] to close it"))
	}
}

// acceptExplosion consumes "!", or an x that is not a multiplication sign.
func (p *parser) acceptExplosion(t Term) bool {
	if p.accept("!") {
		return true
	}
	start := p.offset
	if !p.accept("x") {
		return false
	}
	if p.accept("o") {
		p.fail(start, errors.New("dice that explode only once (xo) are not supported"))
	}
	if test := p.parseComparison(); test.Compare != "" {
		if !test.Matches(t.Sides) || test.Matches(t.Sides-1) {
			p.fail(start, errors.New("only the highest face of a die can explode"))
		}
		return true
	}
	end := p.offset
	p.skipSpace()
	if p.countDigitsAt(p.offset) > 0 || p.accept("(", "{", "max(", "min(") {
		p.offset = start
		return false
	}
	p.offset = end
	return true
}

// parseFaceLimits consumes min and max modifiers, as in 1d6min2.
func (p *parser) parseFaceLimits(t *Term) {
	for {
		start, limit := p.offset, &t.MinFace
		if p.accept("max") {
			limit = &t.MaxFace
		} else if !p.accept("min") {
			return
		}
		if *limit = p.expectNumber("a face"); *limit < 1 || *limit > t.Sides {
			p.fail(start, fmt.Errorf("min and max take a face from 1 to %d", t.Sides))
		}
	}
}

// parseCountTest consumes a comparison, which may follow cs (count successes) or cf (count failures). Without a
// comparison, cs counts the highest face and cf counts ones.
func (p *parser) parseCountTest(highestFace int) Test {
	defaultFace := highestFace
	if p.accept("cf") {
		defaultFace = 1
	} else if !p.accept("cs") {
		return p.parseComparison()
	}
	return p.parseOptionalFaceTest(defaultFace)
}

func (p *parser) parseOptionalFaceTest(defaultFace int) Test {
	if test := p.parseComparison(); test.Compare != "" {
		return test
	}
	if face, found := p.parseNumber(); found {
		return Test{"=", face}
	}
	return Test{"=", defaultFace}
}

// parseRollPool consumes the rest of a pool such as {1d6,1d8}kh, after its opening brace.
func (p *parser) parseRollPool() (total Expr) {
	var rolls []Expr
	p.parseList("}", func() { rolls = append(rolls, p.parseSum()) })
	start, selection := p.offset, Term{Count: len(rolls), Factor: 1}
	if p.parseKeep(&selection); selection.Keep > 1 {
		p.fail(start, errors.New("a pool in braces can keep one of its rolls or all of them"))
	}
	if p.err != nil {
		return Expr{}
	}
	if selection.Keep == 1 {
		return Expr{terms: []Term{{Lowest: selection.Lowest, Factor: 1, alternatives: &rolls}}}
	}
	for _, roll := range rolls {
		total = total.Add(roll)
	}
	return total
}
