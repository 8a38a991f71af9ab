package tabulate

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/dice"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/template/value"
)

// Input is one of a rule's inputs, and the values that it may have.
type Input struct {
	Name   string
	Values []value.Value
	// Labels name the values for a reader. No two are equal.
	Labels []string
	// Weights holds the number of rolls that give each value, if the input is a dice expression.
	Weights []*big.Int
}

var (
	integerRangePattern = regexp.MustCompile(
		`^(.+?):?\s+([-+]?\d{1,9})\s*(?:\.\.|–)\s*([-+]?\d{1,9})(?:\s+by\s+(\d{1,9}))?$`)
	diceInputPattern = regexp.MustCompile(`^(.+?):?\s+((?:max\(|min\(|\{)?\d*[dD][\d%F{].*)$`)
	optionsPattern   = regexp.MustCompile(`^(?:([^|:]+):|([^|\s]+))\s+([^|]+\|.+)$`)
)

const inputSyntaxHint = `write an input as "roll 1..100", "roll 5..100 by 5", "prone true|false", "roll 2d6", or a ` +
	`name and then a list`

// ParseInputs reads ranges as a template gives them: "roll 1..100", "size Small|Large",
// or a name and then a list. An error is a value.ArgumentError.
func ParseInputs(args []value.Value) (inputs []Input, err error) {
	for i := 0; i < len(args); i++ {
		text, isText := args[i].V.(string)
		if !isText {
			return nil, value.ArgumentError{Index: i, Message: "this input has no name; " + inputSyntaxHint}
		}
		var input Input
		// Text that a rule returned, such as a weapon's damage, is the range of the preceding name.
		if i+1 < len(args) && (!value.IsText(args[i+1].V) || args[i+1].Origin != doc.Typed) &&
			!integerRangePattern.MatchString(text) {
			i++
			input, err = NewInput(text, args[i])
		} else {
			input, err = ParseInput(text)
		}
		if err == nil && slices.ContainsFunc(inputs, func(other Input) bool { return other.Name == input.Name }) {
			err = fmt.Errorf("there are two inputs named %q", input.Name)
		}
		if err != nil {
			return nil, value.ArgumentError{Index: i, Message: err.Error()}
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// NewInput returns the input whose values are a list's items, or the totals of dice.
func NewInput(name string, v value.Value) (Input, error) {
	input, err := readListInput(strings.TrimSpace(name), v)
	return input.addLabels(name, err)
}

// ParseInput reads a name and a range, such as "roll 1..100".
func ParseInput(text string) (Input, error) {
	input, err := parseRange(strings.TrimSpace(numeral.ToHyphenMinus(text)))
	return input.addLabels(text, err)
}

// HasRange reports whether text has a form that ParseInput accepts.
func HasRange(text string) bool {
	text = numeral.ToHyphenMinus(text)
	return integerRangePattern.MatchString(text) || optionsPattern.MatchString(text) ||
		diceInputPattern.MatchString(text)
}

func (input Input) addLabels(sourceText string, err error) (Input, error) {
	if err == nil && (len(input.Values) == 0 || input.Name == "") {
		err = fmt.Errorf("the input %q needs a name and at least one value; a range runs from low to high", sourceText)
	}
	input.Name, input.Labels = ToSingleLine(input.Name), FormatLabels(input.Values)
	return input, err
}

func readListInput(name string, v value.Value) (input Input, err error) {
	if text, err := value.Print(v.V); err == nil && diceInputPattern.MatchString("x "+text) {
		return newDiceInput(name, text)
	}
	input.Name = name
	input.Values, err = v.Items()
	return input, err
}

func newDiceInput(name, notation string) (Input, error) {
	input := Input{Name: name}
	expr, err := dice.Parse(notation)
	if err != nil {
		return input, err
	}
	odds, err := expr.Odds()
	if err != nil {
		return input, err
	}
	for _, outcome := range odds.Outcomes() {
		if outcome.OrMore || outcome.OrLess {
			return input, fmt.Errorf("input %q: dice expression %q is unbounded and cannot be enumerated",
				name, notation)
		}
		input.Values, input.Weights = append(input.Values, newGiven(outcome.Value)), append(input.Weights, outcome.Ways)
	}
	return input, nil
}

func parseRange(text string) (input Input, err error) {
	if m := integerRangePattern.FindStringSubmatch(text); m != nil {
		low, _ := strconv.Atoi(m[2]) // The pattern matches only numbers that fit in an int.
		high, _ := strconv.Atoi(m[3])
		step, _ := strconv.Atoi(cmp.Or(m[4], "1"))
		if step == 0 || (high-low)/step >= MaxRows {
			return input, fmt.Errorf("the range %q has over %d values, which is the limit", text, MaxRows)
		}
		for n := low; n <= high; n += step {
			input.Values = append(input.Values, newGiven(n))
		}
		input.Name = m[1]
		return input, nil
	}
	m := optionsPattern.FindStringSubmatch(text)
	if m == nil {
		if m = diceInputPattern.FindStringSubmatch(text); m != nil {
			return newDiceInput(m[1], m[2])
		}
		return input, fmt.Errorf("%q has no range; %s", text, inputSyntaxHint)
	}
	input.Name = m[1] + m[2]
	options := strings.Split(m[3], "|")
	// Without a colon the name is one word, unless the options are booleans or numbers, as in "Slot 1 true|false".
	if restOfName, first, found := strings.CutLast(strings.TrimSpace(options[0]), " "); found && m[1] == "" {
		isText := func(option string) bool { return value.IsText(parseOption(option)) }
		if !isText(first) && !slices.ContainsFunc(options[1:], isText) {
			input.Name, options[0] = input.Name+" "+strings.TrimSpace(restOfName), first
		}
	}
	for _, option := range options {
		input.Values = append(input.Values, newGiven(parseOption(option)))
	}
	return input, nil
}

// parseOption returns text as an int, a float64, a bool, or else a string.
func parseOption(text string) any {
	text = strings.TrimSpace(text)
	if integer, err := strconv.Atoi(text); err == nil {
		return integer
	}
	if float, err := strconv.ParseFloat(text, 64); err == nil && numeral.HasDigit(text) {
		return float
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}

func newGiven(v any) value.Value {
	result := value.NewTyped(v)
	result.Origin = doc.Given
	return result
}

// FormatLabels returns a unique display name for each of values.
func FormatLabels(values []value.Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		if text, err := value.Print(v.V); err == nil {
			names[i] = ToSingleLine(text)
		} else if result := value.GetRecordName(v.Unwrap()); result != "" {
			names[i] = ToSingleLine(result)
		} else {
			names[i] = Describe(v.Unwrap(), nil)
		}
	}
	return MakeUnique(names)
}

// MakeUnique returns names with a number after each that repeats an earlier one.
func MakeUnique(names []string) []string {
	labels, seen := make([]string, len(names)), make(map[string]bool, len(names))
	for i, name := range names {
		labels[i] = name
		for n := 2; seen[labels[i]]; n++ {
			labels[i] = fmt.Sprintf("%s (%d)", name, max(n, i+1))
		}
		seen[labels[i]] = true
	}
	return labels
}
