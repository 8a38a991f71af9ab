// Package css parses and formats stylesheets, matches selectors, and evaluates lengths, colors and custom properties.
// Package style and the SVG renderer define what the properties mean.
package css

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// Stylesheet is a parsed stylesheet. A nested style rule is flattened: it follows its parent rule, with its complete
// selectors.
type Stylesheet struct {
	Rules []*Rule
}

// Rule is a style rule or, if AtKeyword is set, an at-rule.
type Rule struct {
	Pos diag.Pos
	// AtKeyword is the rule's name in lower case, without its @.
	AtKeyword string
	// Prelude holds the values before the block. For a style rule, those are the selectors.
	Prelude      Values
	Declarations []Declaration
	Rules        []*Rule
	// IsStatement is set on an at-rule that has no block.
	IsStatement bool
}

// Declaration assigns Values to a property. Name is in lower case, unless it is a custom property.
type Declaration struct {
	Pos       diag.Pos
	Name      string
	Values    Values
	Important bool
}

// IsCustomProperty reports whether d declares a custom property, such as --accent.
func (d Declaration) IsCustomProperty() bool { return strings.HasPrefix(d.Name, "--") }

// Kind is the kind of a Value.
type Kind uint8

// The kinds.
const (
	Ident Kind = iota + 1
	Number
	String
	URL
	Hash
	Function
	Block
	// Delimiter is any other token, such as a comma.
	Delimiter
)

// Value is a component value: a token, or a function or block with its contents in Args.
type Value struct {
	Pos  diag.Pos
	Kind Kind
	// Text is the unquoted and unescaped text of an Ident, String, URL or Hash, the lower-case name of a Function or
	// unit of a Number, or the opening bracket of a Block.
	Text   string
	Number float64
	Args   Values
	// File is the asset that a URL refers to, once it is loaded.
	File *doc.Asset
	// SpaceBefore is set if white space comes before the value.
	SpaceBefore bool
	// source is the token's source text.
	source string
}

// Values is a sequence of component values.
type Values []Value

// Keyword returns the text of an Ident in lower case, or "" for any other value.
func (v Value) Keyword() string {
	if v.Kind != Ident {
		return ""
	}
	return strings.ToLower(v.Text)
}

// IsDelimiter reports whether v is the given delimiter.
func (v Value) IsDelimiter(delimiter string) bool { return v.Kind == Delimiter && v.Text == delimiter }

// IsFunction reports whether v is the function called name.
func (v Value) IsFunction(name string) bool { return v.Kind == Function && v.Text == name }

// Keyword returns the Keyword of the only value, or "" unless there is exactly one.
func (values Values) Keyword() string {
	if len(values) != 1 {
		return ""
	}
	return values[0].Keyword()
}

// Split splits values at each occurrence of delimiter.
func (values Values) Split(delimiter string) []Values {
	var parts []Values
	for {
		i := slices.IndexFunc(values, func(v Value) bool { return v.IsDelimiter(delimiter) })
		if i < 0 {
			return append(parts, values)
		}
		parts, values = append(parts, values[:i:i]), values[i+1:]
	}
}

// Walk visits each value, and those inside it.
func (values Values) Walk(visit func(*Value)) {
	for i := range values {
		visit(&values[i])
		values[i].Args.Walk(visit)
	}
}

// Contains reports whether any value, at any depth, satisfies predicate.
func (values Values) Contains(predicate func(Value) bool) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return predicate(v) || v.Args.Contains(predicate) })
}

// WalkRules visits each of the rules, and those inside it.
func WalkRules(rules []*Rule, visit func(*Rule)) {
	for _, rule := range rules {
		visit(rule)
		WalkRules(rule.Rules, visit)
	}
}

// CollectFiles returns the distinct files that rules refer to.
func CollectFiles(rules []*Rule) []*doc.Asset {
	var files []*doc.Asset
	WalkRules(rules, func(rule *Rule) {
		for _, d := range rule.Declarations {
			d.Values.Walk(func(v *Value) {
				if v.File != nil &&
					!slices.ContainsFunc(files, func(f *doc.Asset) bool { return f.Path == v.File.Path }) {
					files = append(files, v.File)
				}
			})
		}
	})
	return files
}
