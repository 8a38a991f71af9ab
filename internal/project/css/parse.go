package css

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
)

// maxSelectorCount limits the number of selectors that nested selector lists expand to.
const maxSelectorCount = 1000

// Parse parses the stylesheet text from the file name. It reports the syntax errors that a browser would skip.
func Parse(name, text string) (*Stylesheet, diag.List) {
	values, diagnostics := tokenize(text, diag.Start(name))
	if diagnostics.HasErrors() {
		return &Stylesheet{}, diagnostics
	}
	var (
		p    parser
		root Rule
	)
	p.parseBlock(&root, values, nil)
	return &Stylesheet{Rules: root.Rules}, p.diagnostics
}

type parser struct{ diagnostics diag.List }

// groupingRules are the at-rules that contain style rules.
var groupingRules = []string{
	"",
	"media",
	"supports",
	"layer",
	"container",
	"scope",
	"starting-style",
	"keyframes",
	"-webkit-keyframes",
}

func isBraceBlock(v Value) bool { return v.Kind == Block && v.Text == "{" }

// parseBlock parses the contents of a {} block into parent. selectors are those of the enclosing style rule, or nil.
func (p *parser) parseBlock(parent *Rule, values, selectors Values) {
	var current *Rule // the style rule that takes the next declaration
	for len(values) > 0 {
		end := slices.IndexFunc(values, func(v Value) bool { return isBraceBlock(v) || v.IsDelimiter(";") })
		if end < 0 {
			end = len(values)
		}
		prelude, body := values[:end:end], Value{}
		if end < len(values) {
			body = values[end]
		}
		values = values[min(end+1, len(values)):]
		switch {
		case len(prelude) == 0 && isBraceBlock(body):
			p.diagnostics.Errorf(body.Pos, "this { has no selector before it")
		case len(prelude) == 0:
		case prelude[0].IsDelimiter("/") && len(prelude) > 1 && prelude[1].IsDelimiter("/"):
			p.diagnostics.Errorf(prelude[0].Pos, "CSS has no // comments; write /* like this */")
		case prelude[0].Kind == Delimiter && len(prelude[0].Text) > 1 && prelude[0].Text[0] == '@':
			parent.Rules, current = append(parent.Rules, p.parseAtRule(prelude, body, selectors)), nil
		case isBraceBlock(body):
			p.parseBlock(parent, body.Args, p.resolveNesting(selectors, prelude))
			current = nil
		case selectors != nil:
			if current == nil {
				current = &Rule{Pos: selectors[0].Pos, Prelude: selectors}
				parent.Rules = append(parent.Rules, current)
			}
			p.parseDeclaration(current, prelude)
		case slices.Contains(groupingRules, parent.AtKeyword):
			p.diagnostics.Errorf(prelude[0].Pos,
				"%q is in no rule; write a selector and braces round it, as in p { color: red }", prelude.String())
		default:
			p.parseDeclaration(parent, prelude)
		}
	}
}

func (p *parser) parseAtRule(prelude Values, body Value, selectors Values) *Rule {
	rule := &Rule{
		Pos:         prelude[0].Pos,
		AtKeyword:   strings.ToLower(prelude[0].Text[1:]),
		Prelude:     prelude[1:],
		IsStatement: !isBraceBlock(body),
	}
	if !slices.Contains(groupingRules, rule.AtKeyword) {
		selectors = nil
	}
	p.parseBlock(rule, body.Args, selectors)
	return rule
}

func (p *parser) parseDeclaration(parent *Rule, values Values) {
	name := values[0]
	if name.Kind != Ident || len(values) < 2 || !values[1].IsDelimiter(":") {
		p.diagnostics.Errorf(name.Pos, "%q is not a property and its value, such as color: red", values.String())
		return
	}
	d := Declaration{Pos: name.Pos, Name: name.Text, Values: values[2:]}
	if n := len(d.Values); n >= 2 && d.Values[n-2].IsDelimiter("!") && d.Values[n-1].Keyword() == "important" {
		d.Values, d.Important = d.Values[:n-2], true
	}
	if !d.IsCustomProperty() {
		d.Name = strings.ToLower(d.Name)
	}
	switch colon := slices.IndexFunc(d.Values, func(v Value) bool { return v.IsDelimiter(":") }); {
	case colon > 0:
		p.diagnostics.Errorf(d.Pos, "a ; is missing between this and %s", d.Values[colon-1:colon].String())
	case len(d.Values) == 0 && !d.IsCustomProperty():
		p.diagnostics.Errorf(d.Pos, "%s has no value", d.Name)
	default:
		parent.Declarations = append(parent.Declarations, d)
	}
}

// resolveNesting returns the complete selectors of a rule whose selectors are inner, nested in one whose selectors are
// outer.
func (p *parser) resolveNesting(outer, inner Values) Values {
	if slices.ContainsFunc(inner.Split(","), func(s Values) bool { return len(s) == 0 }) {
		p.diagnostics.Errorf(inner[0].Pos, "this list of selectors has a comma too many")
		return inner
	}
	if outer == nil {
		return inner
	}
	if len(outer.Split(","))*len(inner.Split(",")) > maxSelectorCount || len(outer) > 20*maxSelectorCount {
		p.diagnostics.Errorf(inner[0].Pos, "these nested rules make more than %d selectors", maxSelectorCount)
		return inner
	}
	var result []Values
	for _, outerSelector := range outer.Split(",") {
		for _, nested := range inner.Split(",") {
			if !nested.Contains(func(v Value) bool { return v.IsDelimiter("&") }) {
				nested = slices.Concat(Values{{Pos: nested[0].Pos, Kind: Delimiter, Text: "&"}}, nested)
				nested[1].SpaceBefore = true
			}
			result = append(result, nested.replaceNestingSelector(outerSelector))
		}
	}
	return JoinWithCommas(result)
}

func (values Values) replaceNestingSelector(parent Values) Values {
	var result Values
	for _, v := range values {
		if v.IsDelimiter("&") {
			result = append(result, parent...)
			first := &result[len(result)-len(parent)]
			first.Pos, first.SpaceBefore = v.Pos, v.SpaceBefore
		} else {
			v.Args = v.Args.replaceNestingSelector(parent)
			result = append(result, v)
		}
	}
	return result
}

// JoinWithCommas concatenates parts with a comma between each two.
func JoinWithCommas(parts []Values) Values {
	var result Values
	for i, part := range parts {
		if i > 0 {
			result = append(result, Value{Kind: Delimiter, Text: ",", source: ","})
		}
		result = append(result, part...)
	}
	return result
}
