package stylesheet

import (
	"fmt"
	"slices"

	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
)

// BuildForEPUB returns the rules of l for a stylesheet in the root directory of an EPUB. Many e-readers do not support
// custom properties, so constant ones are inlined. variables holds the declarations of the EPUB's own custom
// properties.
func BuildForEPUB(l design.Look, variables string) Stylesheet {
	variableRules, _ := css.Parse("", ":root {"+variables+"}")
	rules := slices.Concat(variableRules.Rules, collectScreenRules(l, "epub"))
	if l.PublishFonts {
		familyRules, _ := css.Parse("", fontFamilyRules)
		rules = append(familyRules.Rules, rules...)
	}
	constants := findConstantVariables(rules)
	css.WalkRules(rules, func(rule *css.Rule) {
		if rule.AtKeyword == "" {
			var selectors []css.Values
			for _, values := range rule.Prelude.Split(",") {
				selectors = append(selectors, expandSelectorLists(values)...)
			}
			rule.Prelude = css.JoinWithCommas(selectors)
		}
		// EPUB forbids these.
		rule.Declarations = slices.DeleteFunc(rule.Declarations, func(d css.Declaration) bool {
			return d.Name == "direction" || d.Name == "unicode-bidi" ||
				d.Name == "position" && d.Values.Keyword() == "fixed" ||
				len(d.Values) == 0
		})
		for i, d := range rule.Declarations {
			rule.Declarations[i].Values = inlineVariables(d.Values, constants, 0)
			if legacyName, ok := legacyBreakProperties[d.Name]; ok &&
				(d.Values.Keyword() == "avoid" || d.Values.Keyword() == "page") {
				if d.Name = legacyName; d.Values.Keyword() == "page" {
					d.Values = css.ParseValues("always")
				}
				rule.Declarations = append(rule.Declarations, d)
			}
		}
	})
	rules = removeRulesWithoutSelectors(rules)
	rewriteSelectors(rules, func(s selector) selector { return s.adaptToTableWrapper(".table-block") })
	return Stylesheet{css.Format(rules, ""), css.CollectFiles(rules)}
}

func removeRulesWithoutSelectors(rules []*css.Rule) []*css.Rule {
	for _, rule := range rules {
		rule.Rules = removeRulesWithoutSelectors(rule.Rules)
	}
	return slices.DeleteFunc(rules, func(rule *css.Rule) bool { return rule.AtKeyword == "" && len(rule.Prelude) == 0 })
}

// fontFamilyRules overrides the e-reader's default fonts.
const fontFamilyRules = `body { font-family: var(--font-body); }
h1, h2, h3, h4, h5, h6, .sidebar-title { font-family: var(--font-heading); }
table { font-family: var(--font-table); }
code { font-family: var(--font-code); }`

// expandSelectorLists returns one selector for each alternative in :is() and similar functions, because EPUB allows no
// comma inside them.
func expandSelectorLists(values css.Values) []css.Values {
	const maxSelectorCount = 256
	expanded := []css.Values{nil}
	for i := 0; i < len(values); i++ {
		v, choices := values[i], []css.Values{values[i : i+1]}
		if v.IsDelimiter(":") && i+1 < len(values) && values[i+1].Kind == css.Function {
			i++
			choices = expandPseudoClass(v, values[i], i == 1 || v.SpaceBefore)
		}
		var extended []css.Values
		for _, start := range expanded {
			for _, choice := range choices {
				extended = append(extended, slices.Concat(start, choice))
			}
		}
		expanded = extended[:min(len(extended), maxSelectorCount)]
	}
	return expanded
}

// expandPseudoClass returns the alternatives of the pseudo-class that colon and function form. EPUB allows only tags
// inside :is() and :where(), so any other selector is moved out of the function, which adds to its specificity.
func expandPseudoClass(colon, function css.Value, startsCompound bool) (choices []css.Values) {
	for _, part := range function.Args.Split(",") {
		for _, args := range expandSelectorLists(part) {
			function.Args = args
			hasDelimiters := slices.ContainsFunc(args, func(v css.Value) bool { return v.Kind != css.Ident })
			isExpandable := function.Text == "is" || function.Text == "where" && hasDelimiters
			switch {
			case len(args) > 0 && args[0].Kind == css.Delimiter && isCombinator(args[0].Text):
				// EPUB has no relative selectors, as in :has(> p), so the alternative is omitted.
			case isExpandable && len(args) > 0 && (startsCompound || args[0].Kind != css.Ident):
				args[0].SpaceBefore = colon.SpaceBefore
				choices = append(choices, args)
			case function.Text == "not" && len(choices) > 0:
				choices[0] = slices.Concat(choices[0], css.ParseValues(":"), css.Values{function})
			default:
				choices = append(choices, css.Values{colon, function})
			}
		}
	}
	return choices
}

var legacyBreakProperties = map[string]string{
	"break-before": "page-break-before",
	"break-after":  "page-break-after",
	"break-inside": "page-break-inside",
}

// findConstantVariables returns the custom properties that only unconditional :root or html rules set.
func findConstantVariables(rules []*css.Rule) map[string]css.Values {
	constants, isOverridden := map[string]css.Values{}, map[string]bool{}
	css.WalkRules(rules, func(rule *css.Rule) {
		selector := rule.Prelude.String()
		atRoot := (selector == ":root" || selector == "html") && slices.Contains(rules, rule)
		for _, d := range rule.Declarations {
			if isOverridden[d.Name] = isOverridden[d.Name] || !atRoot; isOverridden[d.Name] {
				delete(constants, d.Name)
			} else if d.IsCustomProperty() {
				constants[d.Name] = d.Values
			}
		}
	})
	return constants
}

// inlineVariables substitutes variables in values, and evaluates color-mix() and light-dark().
func inlineVariables(values css.Values, variables map[string]css.Values, depth int) (result css.Values) {
	const maxDepth, maxLength = 8, 1000
	for _, v := range values {
		replaced := css.Values{v}
		if v.IsFunction("var") && len(v.Args) > 0 && variables[v.Args[0].Text] != nil && depth < maxDepth {
			replaced = inlineVariables(variables[v.Args[0].Text], variables, depth+1)
		} else {
			replaced[0].Args = inlineVariables(v.Args, variables, depth)
		}
		if len(replaced) == 0 || len(result)+len(replaced) > maxLength {
			return values
		}
		usesCurrentColor := replaced.Contains(func(v css.Value) bool { return v.Keyword() == "currentcolor" })
		if c, ok := replaced[0].ParseColor(css.Black); ok && !usesCurrentColor &&
			(v.IsFunction("color-mix") || v.IsFunction("light-dark")) {
			replaced = css.ParseValues(fmt.Sprintf("rgba(%d, %d, %d, %.2g)", c.R, c.G, c.B, float64(c.A)/0xff))
		}
		replaced[0].SpaceBefore = v.SpaceBefore
		result = append(result, replaced...)
	}
	return result
}
