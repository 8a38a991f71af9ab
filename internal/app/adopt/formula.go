package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/template/formula"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

const (
	formulaTerm    = `(?:(?:\pL+)?[(⌈⌊])*(?:\pL+|\d+(?:\.\d+)?)[)⌉⌋]*`
	formulaOperand = `(?:(?:min|max|clamp)\((?:[^()]|\([^()]*\))*\)|` + formulaTerm + `)`
	formulaSuffix  = `(?:,? \(?round(?:ed|ing)? (?:up|down)\)?|, (?:at least|at most|minimum|maximum) \d+\b)`
	// maxMismatchRate is the fraction of the inputs at which a formula may differ and still be offered. The range of
	// the inputs is a guess, and a rule may clamp its result outside the real one.
	maxMismatchRate = 0.1
)

var (
	formulaPattern = regexp.MustCompile(
		formulaOperand + `(?:(?:\s?[+−×÷*/]\s?|\s[-–x]\s)` + formulaOperand + `)+` + formulaSuffix + `*`)
	variablePattern = regexp.MustCompile(`\pL+`)
	formulaKeywords = strings.Fields(
		"ceil floor round trunc min max clamp abs rounded rounding up down at least most " +
			"minimum maximum x")
	// partialBeforePattern and partialAfterPattern match the context of a formula that is only part of an expression.
	partialBeforePattern = regexp.MustCompile(
		`(?i)(?:[\pL\d]|[-+−×÷*/]\s?|\b(?:of|half|twice|double|times|plus|minus) )$`)
	partialAfterPattern = regexp.MustCompile(`^(?:[\pL\d%]|\s?[+−×÷*/]|,? (?:less|plus|minus|times)\b)`)
	sentenceEndPattern  = regexp.MustCompile(`[.;!?]\s`)
	// inputRanges are tried in turn, by the number of variables.
	inputRanges = map[int][][2]int{1: {{1, 100}, {3, 18}}, 2: {{1, 30}, {3, 18}}, 3: {{3, 12}}}
)

// A typedFormula is a formula in the text of a cell, from the offset start to end.
type typedFormula struct {
	cell       *cell
	start, end int
	variables  []string
	parsed     *formula.Formula
}

func (f typedFormula) getText() string { return f.cell.text[f.start:f.end] }

// A formulaMatch is the comparison of a typed formula with a function, or with one field of its result.
type formulaMatch struct {
	typedFormula
	function *function
	field    string
	// order has the index in variables of each argument.
	order      []int
	inputRange [2]int
	// rounding is the suffix that the text needs to equal the rule, or "".
	rounding     string
	mismatchRate float64
	// counterexample describes the first input at which they differ.
	counterexample string
	// nameScore measures how well the text around the formula names the rule.
	nameScore float64
	// isCertain is set if the names alone identify the rule, so that a mismatch is a disagreement.
	isCertain bool
}

// findFormulas returns the complete typed formulas in c that have from one to three variables.
func findFormulas(c *cell) (formulas []typedFormula) {
	if !strings.ContainsAny(c.text, "+−×÷*/-–x") {
		return nil
	}
	for _, extent := range formulaPattern.FindAllStringIndex(c.text, -1) {
		f := typedFormula{cell: c, start: extent[0], end: extent[1]}
		// Unbalanced parentheses belong to the sentence.
		for text := f.getText(); strings.Count(text, "(") != strings.Count(text, ")"); text = f.getText() {
			if strings.Count(text, "(") > strings.Count(text, ")") && text[0] == '(' {
				f.start++
				continue
			}
			if !strings.HasSuffix(text, ")") {
				break
			}
			f.end--
		}
		var scope formula.Scope
		for _, word := range variablePattern.FindAllString(f.getText(), -1) {
			if !slices.Contains(formulaKeywords, word) && !slices.Contains(f.variables, word) {
				f.variables, scope.Inputs = append(f.variables, word), append(scope.Inputs, formula.Input{Name: word})
			}
		}
		const contextLength = 10
		if inputRanges[len(f.variables)] == nil || !c.isTyped(f.start) || !c.isTyped(f.end-1) ||
			partialBeforePattern.MatchString(c.text[max(f.start-contextLength, 0):f.start]) ||
			partialAfterPattern.MatchString(c.text[f.end:]) && !strings.HasPrefix(c.text[f.end:], ",") {
			continue
		}
		scope.ResolveConstant = func(string) (*big.Rat, string, error) { return nil, "", errors.New("unknown") }
		var err error
		if f.parsed, err = formula.Parse(strings.ReplaceAll(f.getText(), "\n", " "), scope); err == nil {
			formulas = append(formulas, f)
		}
	}
	return formulas
}

// getSubject returns the tokens that name what f computes: those of its row's label, or else of its sentence.
func (f typedFormula) getSubject() tokenSet {
	if label := f.cell.rowLabel; label != nil && label != f.cell {
		return label.tokens
	}
	before := sentenceEndPattern.Split(f.cell.text[:f.start], -1)
	return tokenize(before[len(before)-1], sentenceEndPattern.Split(f.cell.text[f.end:], 2)[0])
}

// matchFormulas returns the best rule for each formula in c that has one.
func (m *module) matchFormulas(c *cell) (matches []formulaMatch) {
	for _, f := range findFormulas(c) {
		subject := f.getSubject()
		var candidates []formulaMatch
		for _, function := range m.functions.search(slices.Concat(subject, c.heading), nil) {
			candidates = append(candidates, compareWithFunction(f, function, subject)...)
		}
		isEqual := func(match formulaMatch) bool { return match.mismatchRate <= maxMismatchRate }
		if slices.ContainsFunc(candidates, isEqual) {
			candidates = slices.DeleteFunc(candidates, func(match formulaMatch) bool { return !isEqual(match) })
		}
		slices.SortStableFunc(candidates, func(a, b formulaMatch) int {
			return cmp.Or(cmp.Compare(b.nameScore, a.nameScore), cmp.Compare(a.mismatchRate, b.mismatchRate))
		})
		isAmbiguous := len(candidates) > 1 && candidates[0].nameScore == candidates[1].nameScore
		if len(candidates) > 0 && !isAmbiguous && (isEqual(candidates[0]) || candidates[0].isCertain) {
			matches = append(matches, candidates[0])
		}
	}
	return matches
}

// compareWithFunction returns a match for the result of function, or for each of its fields, that subject names.
func compareWithFunction(f typedFormula, function *function, subject tokenSet) (matches []formulaMatch) {
	order, hasSameParameters := orderArguments(f.variables, function.parameters)
	const sampleInput = 10
	sample, err := function.call(slices.Repeat([]any{sampleInput}, len(order))...)
	if err != nil || function.parameters != nil && len(function.parameters) < len(order) {
		return nil
	}
	fields := []string{""}
	if result, isRecord := sample.V.(rule.Record); isRecord {
		fields = slices.DeleteFunc(slices.Clone(result.Keys()), func(key string) bool {
			return !identifierPattern.MatchString(key)
		})
	}
	for _, field := range fields {
		name := tokenize(cmp.Or(field, function.name))
		match := formulaMatch{typedFormula: f, function: function, field: field, order: order}
		overlap := name.computeOverlap(subject)
		match.nameScore = overlap + function.tokens.computeOverlap(slices.Concat(subject, f.cell.heading))/2
		if hasSameParameters {
			match.nameScore += 0.25
		}
		isPartial := partialAfterPattern.MatchString(f.cell.text[f.end:])
		match.isCertain = !isPartial && (hasSameParameters || overlap == 1 && f.cell.rowLabel != nil)
		for _, match.inputRange = range inputRanges[len(order)] {
			if overlap >= 0.5 && match.compare() {
				matches = append(matches, match)
				break
			}
		}
	}
	return matches
}

// orderArguments returns the index of the variable for each parameter, if each parameter names one. Otherwise it
// returns the variables in their own order.
func orderArguments(variables, parameters []string) (order []int, isByName bool) {
	for _, parameter := range parameters[:min(len(parameters), len(variables))] {
		index := slices.IndexFunc(variables, func(variable string) bool {
			a, b := strings.ToLower(variable), strings.ToLower(parameter)
			return a == b || min(len(a), len(b)) >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
		})
		if index >= 0 && !slices.Contains(order, index) {
			order = append(order, index)
		}
	}
	if len(order) == len(variables) {
		return order, true
	}
	order = order[:0]
	for i := range variables {
		order = append(order, i)
	}
	return order, false
}

// roundings are what a page may state apart from its formula, as in "round each division up".
var roundings = []struct {
	suffix string
	round  func(float64) float64
}{{"", func(x float64) float64 { return x }}, {", rounded up", math.Ceil}, {", rounded down", math.Floor}}

// compare evaluates the formula and the rule over m.inputRange, and stores the outcome for the best rounding. It
// reports false if either does not give a number for every input.
func (m *formulaMatch) compare() bool {
	width := m.inputRange[1] - m.inputRange[0] + 1
	total := int(math.Pow(float64(width), float64(len(m.order))))
	mismatchCounts, counterexamples := make([]int, len(roundings)), make([]string, len(roundings))
	inputs, args := make([]*big.Rat, len(m.order)), make([]any, len(m.order))
	for combination := range total {
		description := "for"
		for i, variable := range m.order {
			input := m.inputRange[0] + combination%width
			combination /= width
			args[i], inputs[variable] = input, big.NewRat(int64(input), 1)
			description += fmt.Sprintf(" %s %d,", m.variables[variable], input)
		}
		result, err := m.function.call(args...)
		if err == nil && m.field != "" {
			result, err = result.Field(m.field, nil)
		}
		ruleValue, isNumber := value.ToFloat(result.V)
		evaluated, formulaErr := m.parsed.Evaluate(inputs)
		if err != nil || !isNumber || formulaErr != nil {
			return false
		}
		formulaValue, _ := evaluated.Number.Float64()
		for i, rounding := range roundings {
			if math.Abs(rounding.round(formulaValue)-ruleValue) > 1e-9 {
				mismatchCounts[i]++
				counterexamples[i] = cmp.Or(counterexamples[i],
					fmt.Sprintf("%s it gives %s and the code %v", description, evaluated, ruleValue))
			}
		}
	}
	best := slices.Index(mismatchCounts, slices.Min(mismatchCounts))
	m.rounding, m.counterexample = roundings[best].suffix, counterexamples[best]
	m.mismatchRate = float64(mismatchCounts[best]) / float64(total)
	return true
}

// formatCall returns the call of formula that prints and proves m.
func (m formulaMatch) formatCall() string {
	operand, inputs := m.function.name, ""
	if m.field != "" {
		operand = "(" + operand
		for _, variable := range m.order {
			operand += " ." + m.variables[variable]
		}
		operand += ")." + m.field
	}
	for _, variable := range m.order {
		inputs += fmt.Sprintf(` "%s %d..%d"`, m.variables[variable], m.inputRange[0], m.inputRange[1])
	}
	text := strings.Join(strings.Fields(m.getText()), " ")
	return fmt.Sprintf("formula %q %s%s", text+m.rounding, operand, inputs)
}

// rewriteFormula replaces the formula of m with a call that prints the same text. If there is none, it offers the
// call, or marks the formula as disputed.
func (w *rewriter) rewriteFormula(m formulaMatch) {
	call, note := m.formatCall(), ""
	switch {
	case m.mismatchRate > maxMismatchRate:
		w.markDisputed(m.cell, m.start, m.end, "",
			fmt.Sprintf("%s: the page says %s, and the code differs: %s: {{ %s }}",
				m.cell.location, strings.ReplaceAll(m.getText(), "\n", " "), m.counterexample, call))
		return
	case m.mismatchRate > 0:
		note = "this formula nearly equals its rule, but " + m.counterexample + "; correct it or its range, and write"
	case m.rounding == "" && w.replaceText(m.cell, m.start, m.end, call):
		note = "this formula is now proved; check that the range suits the game:"
	default:
		note = "to prove this formula, write"
	}
	w.result.Formulas = append(w.result.Formulas, Note{m.cell.getPosition(m.start), note + " {{ " + call + " }}"})
}
