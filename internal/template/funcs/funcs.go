// Package funcs holds the functions that every template can call. Each comes
// with an example, which is both its entry in the manual and its test.
package funcs

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
	"rulebook/internal/template/value"
)

// Func is a built-in function.
type Func struct {
	// Usage is the name and then the arguments. One in [brackets] is optional,
	// and one that ends in ... may repeat.
	Usage string
	Doc   string
	// Example is a template, and Output what it prints.
	Example, Output string
	// TakesRange is set if the function takes a rule and the ranges of its inputs. Package expand implements it.
	TakesRange bool
	// ReturnsField is set if the function returns a form field. Package expand implements it.
	ReturnsField bool
	// IsGrammar is set if the result only agrees with a number, and so does not inherit its dependencies.
	IsGrammar bool
	// IsRule marks a function that computes a figure from whatever it is given, as a rule does.
	IsRule bool
	// AffectsStructure is set if the function has an effect on the document, and so cannot take a form field as an
	// argument.
	AffectsStructure bool
	// IsEnglishOnly marks a function that writes English whatever the book's language.
	IsEnglishOnly bool

	apply applyFunc
	// applyLocalized replaces apply for a function that depends on the book's language.
	applyLocalized localizedFunc
	// estimateSteps, if set, replaces value.EstimateSteps.
	estimateSteps              func(args []value.Value) int
	minArguments, maxArguments int
}

type applyFunc func(name string, args []value.Value) (value.Value, error)

// Group is a section of the manual.
type Group struct {
	Title string
	Funcs []Func
}

// ListGroups returns every function, in the manual's order.
func ListGroups() []Group {
	return []Group{
		{"Origins and assertions", listOriginFuncs()},
		{"Numbers", listNumberFuncs()},
		{"Arithmetic", listArithmeticFuncs()},
		{"Text", listTextFuncs()},
		{"Lists and records", listCollectionFuncs()},
		{"Data", listDataFuncs()},
		{"Logic", listLogicFuncs()},
		{"Dice and plots", listDiceFuncs()},
		{"Sheets", listSheetFuncs()},
		{"Adopted books", listAdoptedFuncs()},
	}
}

var optionalArgumentPattern = regexp.MustCompile(`\[.*?\]`)

// GetFuncsByName returns every function by name. The map must not be modified.
var GetFuncsByName = sync.OnceValue(func() map[string]*Func {
	byName := map[string]*Func{}
	for _, group := range ListGroups() {
		for _, f := range group.Funcs {
			words := strings.Fields(f.Usage)
			f.maxArguments = len(words) - 1
			f.minArguments = len(strings.Fields(optionalArgumentPattern.ReplaceAllString(f.Usage, ""))) - 1
			if strings.Contains(f.Usage, "...") {
				f.maxArguments = -1
			}
			byName[words[0]] = &f
		}
	}
	return byName
})

// Name returns the function's name in templates.
func (f *Func) Name() string {
	name, _, _ := strings.Cut(f.Usage, " ")
	return name
}

// Call applies f to args, for a book whose locale is l.
func (f *Func) Call(l locale.Locale, args []value.Value) (value.Value, error) {
	if err := f.CheckArgumentCount(args); err != nil {
		return value.Value{}, err
	}
	if f.applyLocalized != nil {
		return f.applyLocalized(l, f.Name(), args)
	}
	return f.apply(f.Name(), args)
}

// CheckArgumentCount reports too few or too many arguments.
func (f *Func) CheckArgumentCount(args []value.Value) error {
	if err := value.CheckArgumentCount(f.Name(), len(args), f.minArguments, f.maxArguments); err != nil {
		return fmt.Errorf("%w; write %s", err, f.Usage)
	}
	return nil
}

// EstimateSteps returns the cost of a completed call, in evaluation steps.
func (f *Func) EstimateSteps(args []value.Value, result value.Value) int {
	if f.estimateSteps != nil {
		return f.estimateSteps(args)
	}
	return value.EstimateSteps(args, result)
}

func newFixedCost(n int) func([]value.Value) int { return func([]value.Value) int { return n } }

// wrapFormatter adapts fn, which only formats its last argument. The result has that argument's origin and call.
func wrapFormatter(fn any) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		result, err := value.Call(name, fn, args)
		return args[len(args)-1].WithValue(result), err
	}
}

// wrapOperator adapts fn, whose result depends on all its arguments. The result has the weakest of their origins.
func wrapOperator(fn any) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		result, err := value.Call(name, fn, args)
		return value.NewDerived(result, findWeakestOrigin(args), name, args), err
	}
}

// findWeakestOrigin returns the lowest origin in args. It is Literal only if all are, because a value that depends on a
// rule must stay in the ledger.
func findWeakestOrigin(args []value.Value) doc.Origin {
	origin, allLiteral := doc.Computed, len(args) > 0
	for _, arg := range args {
		if arg.Origin != doc.Literal {
			origin, allLiteral = min(origin, arg.Origin), false
		}
	}
	if allLiteral {
		return doc.Literal
	}
	return origin
}

// newJoinedText returns text, which was joined from parts that print as texts. Only the parts that contain a number
// determine its origin.
func newJoinedText(text, name string, args, parts []value.Value, texts []string) value.Value {
	var numbers []value.Value
	isSpelledOut := false
	for i, part := range parts {
		if ContainsNumber(part, texts[i]) {
			isSpelledOut = isSpelledOut || part.IsSpelledOut
			numbers = append(numbers, part)
		}
	}
	result := value.NewDerived(text, findWeakestOrigin(numbers), name, args)
	if len(numbers) == 0 || !isSpelledOut && hasTypedWord(parts, texts) {
		result.Origin = findWeakestOrigin(parts)
	}
	result.IsSpelledOut = isSpelledOut
	return result
}

// hasTypedWord reports whether the only number in texts is a typed number word, as in `printf "three %s" rule`.
func hasTypedWord(parts []value.Value, texts []string) bool {
	typedWord := false
	for i, part := range parts {
		if numeral.HasDigit(texts[i]) {
			return false
		}
		typedWord = typedWord || part.Origin == doc.Typed && numeral.HasNumberWord(texts[i])
	}
	return typedWord
}

// ContainsNumber reports whether v, printed as text, is a figure.
func ContainsNumber(v value.Value, text string) bool {
	return v.IsSpelledOut || numeral.HasDigit(text) || v.Origin != doc.Typed && numeral.HasNumberWord(text)
}

// printArgument returns an argument's text, or an error that points to it.
func printArgument(args []value.Value, i int) (string, error) {
	text, err := value.Print(args[i].V)
	if err != nil {
		return "", value.ArgumentError{Index: i, Message: err.Error()}
	}
	return text, nil
}
