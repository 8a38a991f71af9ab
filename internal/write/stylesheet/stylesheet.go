// Package stylesheet writes a look's CSS for the site and for an EPUB, with selectors adapted so that they match the
// same elements as in the PDF.
package stylesheet

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
)

// Stylesheet is CSS text, with the images and fonts that it refers to.
type Stylesheet struct {
	Text  string
	Files []*doc.Asset
}

// ThemeLayer is the cascade layer of the site's theme. Any rule outside it takes precedence.
const ThemeLayer = "theme"

// collectScreenRules returns a copy of the rules of l, without those for print or for another format. The rules for one
// format are in the layer named after it.
func collectScreenRules(l design.Look, format string) (rules []*css.Rule) {
	for _, stylesheet := range look.ListStylesheets(l) {
		rules = append(rules, filterScreenRules(stylesheet.Rules, format)...)
	}
	return addFontFaces(l, rules)
}

func filterScreenRules(rules []*css.Rule, format string) (result []*css.Rule) {
	for _, rule := range rules {
		copied := *rule
		copied.Declarations, copied.Rules = slices.Clone(rule.Declarations), filterScreenRules(rule.Rules, format)
		switch layer := getLayerName(rule); {
		case layer == format:
			result = append(result, copied.Rules...)
		case layer == "site", layer == "epub", layer == ThemeLayer && format != "site":
		case rule.AtKeyword == "page",
			rule.AtKeyword == "media" && (isPrintOnly(rule.Prelude) || len(copied.Rules) == 0):
		default:
			result = append(result, &copied)
		}
	}
	return result
}

func getLayerName(rule *css.Rule) string {
	if rule.AtKeyword != "layer" {
		return ""
	}
	return rule.Prelude.Keyword()
}

func isPrintOnly(queries css.Values) bool {
	return !slices.ContainsFunc(queries.Split(","), func(query css.Values) bool {
		hasKeyword := func(word string) bool {
			return slices.ContainsFunc(query, func(v css.Value) bool { return v.Keyword() == word })
		}
		return hasKeyword("not") && !hasKeyword("screen") || !hasKeyword("not") && !hasKeyword("print")
	})
}

// rewriteSelectors applies rewrite to each selector of the style rules outside ThemeLayer.
func rewriteSelectors(rules []*css.Rule, rewrite func(selector) selector) {
	for _, rule := range rules {
		switch {
		case rule.AtKeyword == "":
			selectors := rule.Prelude.Split(",")
			for i, values := range selectors {
				selectors[i] = css.ParseValues(rewrite(splitCompounds(values)).String())
			}
			rule.Prelude = css.JoinWithCommas(selectors)
		case rule.AtKeyword == "media",
			rule.AtKeyword == "supports",
			rule.AtKeyword == "container",
			rule.AtKeyword == "layer" && getLayerName(rule) != ThemeLayer:
			rewriteSelectors(rule.Rules, rewrite)
		}
	}
}
