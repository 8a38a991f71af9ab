package doc

import "strings"

// Expression is a parsed formula, as the tokens that print it.
type Expression []ExpressionToken

// ExpressionToken is the name of an input, or the text between two such names.
type ExpressionToken struct {
	Text string
	// IsInput is set when Text is the Name of one of a RuleTable's Inputs.
	IsInput bool
}

// String returns the formula as the book prints it.
func (e Expression) String() string { return e.Substitute(nil) }

// Substitute returns the formula with each input replaced by its entry in values, if it has one.
// A negative value is parenthesized.
func (e Expression) Substitute(values map[string]string) string {
	var text strings.Builder
	for _, token := range e {
		switch value, found := values[token.Text]; {
		case !token.IsInput || !found:
			text.WriteString(token.Text)
		case strings.HasPrefix(value, "−") || strings.HasPrefix(value, "-"):
			text.WriteString("(" + value + ")")
		default:
			text.WriteString(value)
		}
	}
	return text.String()
}
