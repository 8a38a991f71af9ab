package formula

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source/lazy"
)

var (
	numberPattern = lazy.Regexp(`^(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)`)
	// percentPattern matches a percent sign that is not the modulo operator.
	percentPattern = lazy.Regexp(`^%(?:$|[^\pL\d($])`)
	namePattern    = lazy.Regexp(`^[\pL_$][\pL\d_]*(?:\.[\pL_][\pL\d_]*)*`)
	// clausePattern matches the words that round or bound everything before them.
	clausePattern = lazy.Regexp(`^(?:,\s*(?:round(?:ed|ing)? )?(up|down)\b|\(round(?:ed|ing)? (up|down)\)|` +
		`,\s*(at least|at most|minimum|maximum)\b)`)

	clauseFunctions = map[string]string{
		"up": "ceil", "down": "floor", "at least": "max", "minimum": "max", "at most": "min", "maximum": "min",
	}
	// brackets maps each opening bracket to its closing bracket and the function that it applies, if any.
	brackets = [][3]string{{"(", ")", ""}, {"[", "]", ""}, {"⌈", "⌉", "ceil"}, {"⌊", "⌋", "floor"}}
)

// Parse parses and type-checks text.
func Parse(text string, scope Scope) (*Formula, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("its length of %d bytes exceeds the limit of %d", len(text), maxLength)
	}
	p := parser{Scope: scope, usedInputs: make([]bool, len(scope.Inputs))}
	p.remaining = strings.TrimSpace(text)
	root := p.parseClauses()
	if p.remaining != "" {
		p.failExpecting("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	if p.hasDecimalComma {
		for _, index := range p.separatorIndexes {
			p.printed[index].Text = ";"
		}
	}
	return &Formula{Expression: p.printed, UsedInputs: p.usedInputs, root: root}, nil
}

// A parser is a recursive-descent parser. Its methods are in order of increasing precedence.
type parser struct {
	scanner
	Scope
	usedInputs []bool
	// separatorIndexes are the indexes in printed of the commas between arguments.
	separatorIndexes []int
	hasDecimalComma  bool
}

// combine returns the node that applies an operation to operands, which must all be booleans or all numbers.
func (p *parser) combine(name string, apply operation, takesBooleans bool, operands ...node) node {
	for _, operand := range operands {
		if operand.isBoolean && !takesBooleans {
			p.fail("%s takes numbers, but is given a condition", name)
		} else if !operand.isBoolean && takesBooleans {
			p.fail("%s takes conditions, but is given a number", name)
		}
	}
	return newOperation(apply, takesBooleans, operands...)
}

func (p *parser) parseClauses() node {
	result := p.parseCondition()
	for {
		match := clausePattern().FindStringSubmatch(p.remaining)
		if match == nil {
			return result
		}
		p.advance(len(match[0]), doc.ExpressionToken{Text: match[0]})
		name, operands := clauseFunctions[match[1]+match[2]+match[3]], []node{result}
		if match[3] != "" {
			operands = append(operands, p.parseSum())
		}
		result = p.combine(name, functions[name].apply, false, operands...)
	}
}

func (p *parser) parseBinary(operators []operator, takesBooleans bool, parseOperand func() node) node {
	result := parseOperand()
	for {
		next, found := p.acceptOperator(operators)
		if !found {
			return result
		}
		result = p.combine(next.spellings[0], next.apply, takesBooleans, result, parseOperand())
	}
}

func (p *parser) parseCondition() node {
	return p.parseBinary(orOperators, true, func() node { return p.parseBinary(andOperators, true, p.parseComparison) })
}

// parseComparison reads "a < b < c" as "a < b and b < c".
func (p *parser) parseComparison() node {
	if p.accept("not", "!") {
		return p.combine("not", wrapUnary(invertBoolean), true, p.parseComparison())
	}
	left := p.parseSum()
	var comparisons []node
	for {
		next, found := p.acceptOperator(comparisonOperators)
		if !found {
			break
		}
		right := p.parseSum()
		comparison := p.combine(next.spellings[0], next.apply, false, left, right)
		comparison.isBoolean = true
		comparisons, left = append(comparisons, comparison), right
	}
	if comparisons == nil {
		return left
	}
	return newOperation(functions["min"].apply, true, comparisons...)
}

func (p *parser) parseSum() node {
	return p.parseBinary(sumOperators, false, func() node {
		return p.parseBinary(productOperators, false, p.parseSigned)
	})
}

func (p *parser) parseSigned() node {
	if p.accept(minusSpellings...) {
		return p.combine(numeral.Minus, wrapUnary(negate), false, p.parseSigned())
	}
	p.accept("+")
	base := p.parseOperand()
	if p.accept("^", "**") {
		return p.combine("^", computePower, false, base, p.parseSigned())
	}
	return base
}

func (p *parser) parseOperand() node {
	if index := p.findInput(); index >= 0 {
		input := p.Inputs[index]
		p.advance(len(input.Name), doc.ExpressionToken{Text: input.Name, IsInput: true})
		p.usedInputs[index] = true
		return node{func(inputs []*big.Rat) (*big.Rat, error) { return inputs[index], nil }, input.IsBoolean}
	}
	for _, bracket := range brackets {
		if p.accept(bracket[0]) {
			inner := p.parseClauses()
			if p.expect(bracket[1]); bracket[2] == "" {
				return inner
			}
			return p.combine(bracket[2], functions[bracket[2]].apply, false, inner)
		}
	}
	if digits := numberPattern().FindString(p.remaining); digits != "" {
		return p.parseNumber(digits)
	}
	name := namePattern().FindString(p.remaining)
	if name == "" {
		p.failExpecting("a number or a name")
		return node{}
	}
	after := strings.TrimLeftFunc(p.remaining[len(name):], unicode.IsSpace)
	if strings.HasPrefix(after, "(") && !clausePattern().MatchString(after) {
		return p.parseCall(name)
	}
	return p.parseConstant(name)
}

// findInput returns the index of the longest input name that comes next, or -1.
func (p *parser) findInput() int {
	longest := -1
	for i, input := range p.Inputs {
		if p.startsWith(input.Name) && (longest < 0 || len(input.Name) > len(p.Inputs[longest].Name)) {
			longest = i
		}
	}
	return longest
}

func (p *parser) parseNumber(digits string) node {
	number, _ := new(big.Rat).SetString(digits) // numberPattern matches only valid decimals.
	if percentPattern().MatchString(p.remaining[len(digits):]) {
		digits += "%"
		number.Quo(number, big.NewRat(100, 1))
	}
	p.printNumber(len(digits), p.Locale.LocalizeNumbers(digits))
	return newConstant(number)
}

func (p *parser) parseConstant(name string) node {
	number, text, err := p.ResolveConstant(name)
	if err != nil {
		p.fail("%w", err)
		return node{}
	}
	if number.Sign() < 0 {
		text = "(" + text + ")"
	}
	p.printNumber(len(name), text)
	return newConstant(number)
}

func (p *parser) printNumber(length int, text string) {
	p.hasDecimalComma = p.hasDecimalComma || strings.Contains(text, ",")
	p.advance(length, doc.ExpressionToken{Text: text})
}

func (p *parser) parseCall(typedName string) node {
	name := strings.ToLower(strings.TrimPrefix(typedName, "Math."))
	callee, found := functions[name]
	if !found {
		names := slices.Sorted(maps.Keys(functions))
		p.fail("there is no function %q, only %s%s", typedName, strings.Join(names, ", "), diag.Suggest(name, names))
		return node{}
	}
	p.advance(len(typedName), doc.ExpressionToken{Text: strings.TrimPrefix(typedName, "Math.")})
	p.expect("(")
	arguments := []node{p.parseCondition()}
	for index := len(p.printed); p.accept(",", ";"); index = len(p.printed) {
		p.separatorIndexes = append(p.separatorIndexes, index)
		arguments = append(arguments, p.parseCondition())
	}
	p.expect(")")
	if len(arguments) < callee.minArguments || len(arguments) > callee.maxArguments {
		p.fail("%s is given the wrong number of arguments (%d)", name, len(arguments))
	}
	return p.combine(name, callee.apply, false, arguments...)
}
