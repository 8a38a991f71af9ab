package html

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// arithmeticSigns maps the built-in functions that a card shows as a formula to their operators.
var arithmeticSigns = map[string]string{"add": "+", "sub": "−", "mul": "×", "div": "÷", "ratio": "÷"}

// listOperands returns trace's receiver, if it has one, and then its inputs.
func listOperands(trace *doc.Trace) []doc.Operand {
	if trace.Receiver == nil {
		return trace.Inputs
	}
	return slices.Concat([]doc.Operand{*trace.Receiver}, trace.Inputs)
}

// skipFormatting returns the step that computed the value printed as text. It skips a built-in that formats one
// computed operand, and a method whose result prints as its receiver does.
func skipFormatting(trace *doc.Trace, text string) *doc.Trace {
	for trace != nil {
		computed := slices.DeleteFunc(slices.Clone(listOperands(trace)), func(o doc.Operand) bool {
			return o.Trace == nil
		})
		isFormatter := trace.Kind == doc.FromBuiltin && arithmeticSigns[trace.Name] == "" && len(computed) == 1 &&
			(text == "" || strings.Contains(text, normalizeNumber(computed[0].Text)))
		isConversion := trace.Kind == doc.FromField && len(trace.Inputs) == 0 && len(computed) == 1 &&
			computed[0].Text != "" && normalizeNumber(text) == normalizeNumber(computed[0].Text)
		if !isFormatter && !isConversion {
			break
		}
		trace = computed[0].Trace
	}
	return trace
}

// normalizeNumber removes the parts of text that only formatting adds or drops: a sign, padding and a zero fraction.
func normalizeNumber(text string) string {
	return strings.TrimSuffix(strings.TrimLeft(text, "+−-0"), ".0")
}

// computeSignature returns a key that is equal for traces that compute the same value. An operand is identified by its
// text, so a record's field has one signature however the record was found.
func computeSignature(trace *doc.Trace) string {
	var signature strings.Builder
	var write func(trace *doc.Trace, depth int)
	write = func(trace *doc.Trace, depth int) {
		signature.WriteString(getStepKey(trace) + "(")
		for _, operand := range listOperands(trace) {
			if operand.Text == "" && operand.Trace != nil && depth < maxCardDepth {
				write(operand.Trace, depth+1)
			}
			signature.WriteString(operand.Text + "\x00")
		}
		signature.WriteString(")")
	}
	write(trace, 0)
	return signature.String()
}

// getStepKey returns a key that is equal for steps that call the same rule, field or method.
func getStepKey(trace *doc.Trace) string {
	if trace.Kind == doc.FromField {
		return trace.Type + "." + trace.Name
	}
	return trace.Name + trace.Index
}

// bindInputs matches actual against sample, the trace of one row of a rule's table. It reports whether they are the
// same expression apart from the table's inputs, and adds the operand of actual for each input to bindings.
func bindInputs(sample, actual *doc.Trace, bindings map[string]doc.Operand) bool {
	if actual == nil || sample.Kind != actual.Kind || getStepKey(sample) != getStepKey(actual) {
		return false
	}
	return slices.EqualFunc(listOperands(sample), listOperands(actual), func(expected, operand doc.Operand) bool {
		switch {
		case expected.Trace != nil && expected.Trace.Kind == doc.FromRange:
			earlier, isBound := bindings[expected.Trace.Name]
			bindings[expected.Trace.Name] = operand
			return !isBound || earlier.Text == operand.Text
		case expected.Trace != nil && (expected.Text == "" || dependsOnInput(expected.Trace, 0)):
			return bindInputs(expected.Trace, operand.Trace, bindings)
		}
		return expected.Text != "" && expected.Text == operand.Text
	})
}

func dependsOnInput(trace *doc.Trace, depth int) bool {
	return trace.Kind == doc.FromRange || slices.ContainsFunc(listOperands(trace), func(operand doc.Operand) bool {
		return operand.Trace != nil && (depth == maxCardDepth || dependsOnInput(operand.Trace, depth+1))
	})
}

// findResult returns table's result for bindings. It returns false unless each input is bound to one of its values.
func findResult(table *doc.RuleTable, bindings map[string]doc.Operand) (result string, isCovered bool) {
	row := 0
	for _, input := range table.Inputs {
		index := slices.Index(input.Values, bindings[input.Name].Text)
		if index < 0 {
			return "", false
		}
		row = row*len(input.Values) + index
	}
	return table.Results[row], true
}
