// Package mutant describes small changes to a game's rules, whatever language
// they are written in.
package mutant

import (
	"slices"
	"strconv"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

// Mutant is one change to the rules. Its ID is its one-based index in a list, and ID 0 means the unmodified rules.
type Mutant struct {
	Pos diag.Pos
	// Change describes the mutation, as in "> to >=".
	Change string
}

// Descriptions of mutations that are not replacements.
const (
	ConditionToFalse = "the condition to false"
	NotRemoved       = "! dropped"
	MinusRemoved     = "- dropped"
)

// Operators maps each binary operator to its replacement.
var Operators = map[string]string{
	"+": "-", "-": "+", "*": "+", "/": "*", "%": "/",
	"<": "<=", "<=": "<", ">": ">=", ">=": ">",
	"==": "!=", "!=": "==", "===": "!==", "!==": "===",
	"&&": "||", "||": "&&",
}

// Module is a JavaScript module that is compiled so that any one of its mutants can be activated.
type Module struct {
	Mutants []Mutant
	// Load instantiates the rules with the mutant activeID enabled. It calls onReached with the ID of each mutant whose
	// code runs.
	Load func(activeID int, onReached func(id int)) (*rule.Set, diag.List)
}

// OpenModule is nil until the program imports rulebook/javascript, as
// rule.LoadModule is. The module is nil when the diagnostics hold an error.
var OpenModule func(root *source.Root, module rule.Module) (*Module, diag.List)

var (
	dicePattern   = lazy.Regexp(`^[-+−]?\d*[dD]\d+\w*( ?[-+−*×] ?\d*[dD]?\d+)*$`)
	digitsPattern = lazy.Regexp(`\d+`)
	namePattern   = lazy.Regexp(`^\pL[\pL\pN_’'-]*( [\pL\pN_’'-]+){0,2}$`)
)

// MutateDice returns one copy of a dice expression such as "2d6+1" for each of its numbers, with that number
// incremented.
func MutateDice(text string) (mutations []string) {
	if !dicePattern().MatchString(text) {
		return nil
	}
	for _, bounds := range digitsPattern().FindAllStringIndex(text, -1) {
		// On overflow Atoi returns the largest int, which is acceptable.
		n, _ := strconv.Atoi(text[bounds[0]:bounds[1]])
		mutations = append(mutations, text[:bounds[0]]+strconv.Itoa(n+1)+text[bounds[1]:])
	}
	return mutations
}

// IsName reports whether text is a named value such as "Very hard", and neither prose nor dice.
func IsName(text string) bool {
	return namePattern().MatchString(text) && !dicePattern().MatchString(text)
}

// FindNext returns the first item after index i for which matches is true, wrapping around to the start.
func FindNext[T any](items []T, i int, matches func(T) bool) (next T, found bool) {
	others := slices.Concat(items[i+1:], items[:i])
	if j := slices.IndexFunc(others, matches); j >= 0 {
		return others[j], true
	}
	return next, false
}
