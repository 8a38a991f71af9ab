package stylesheet

import (
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
)

// BuildForSite returns the rules of l for the site. root is the relative URL of the book's directory from the
// stylesheet.
func BuildForSite(l design.Look, root string) Stylesheet {
	rules := collectScreenRules(l, "site")
	scheme := ""
	// Every built-in look supports dark mode, so only the user's stylesheet is checked.
	if l.CSS != nil && assumesLightBackground(filterScreenRules(l.CSS.Rules, "site")) {
		scheme = ":root { color-scheme: light; }\n.tool.scheme { display: none; }\n.table-frame { background: none; }\n"
	} else {
		// The theme derives an accent for light mode and one for dark mode from the configured accent.
		for _, rule := range rules {
			if selector := rule.Prelude.String(); selector == ":root" || selector == "html" {
				rule.Declarations = slices.DeleteFunc(rule.Declarations, isPlainAccent)
			}
		}
	}
	rewriteSelectors(rules, func(s selector) selector {
		return s.restrictToContent().
			adaptToTableWrapper(":where(.table-block)").
			adaptToChapterChunks().
			adaptToHeadingLevels()
	})
	return Stylesheet{scheme + css.Format(rules, root), css.CollectFiles(rules)}
}

func isFixedColor(v css.Value) bool {
	c, ok := v.ParseColor(css.Black)
	return ok && c.A > 0x80 && v.Keyword() != "currentcolor" && !v.IsFunction("light-dark")
}

func isPlainAccent(d css.Declaration) bool {
	return d.Name == "--accent" && len(d.Values) == 1 && isFixedColor(d.Values[0])
}

// assumesLightBackground reports whether rules set a fixed text or background color without handling dark mode, in
// which the text might then be unreadable.
func assumesLightBackground(rules []*css.Rule) bool {
	hasFixedColor, handlesDarkMode := false, false
	css.WalkRules(rules, func(rule *css.Rule) {
		handlesDarkMode = handlesDarkMode || strings.Contains(rule.Prelude.String(), "prefers-color-scheme") ||
			strings.Contains(rule.Prelude.String(), "data-theme")
		for _, d := range rule.Declarations {
			handlesDarkMode = handlesDarkMode || d.Name == "color-scheme"
			if d.Name == "color" || strings.HasPrefix(d.Name, "background") ||
				d.IsCustomProperty() && !isPlainAccent(d) {
				hasFixedColor = hasFixedColor || slices.ContainsFunc(d.Values, func(v css.Value) bool {
					return isFixedColor(v) || v.File != nil ||
						strings.HasSuffix(v.Text, "gradient") && v.Args.Contains(isFixedColor)
				})
			}
		}
	})
	return hasFixedColor && !handlesDarkMode
}

var (
	pseudoElementPattern = regexp.MustCompile(`::|:(before|after|first-letter|first-line)$|$`)
	rootSelectorPattern  = regexp.MustCompile(`^(html|body|:root)\b`)
)

// restrictToContent prevents a selector that has only tags from matching the site's navigation and buttons.
func (s selector) restrictToContent() selector {
	last := len(s) - 1
	if last < 0 || strings.ContainsAny(s.String(), ".#[") || rootSelectorPattern.MatchString(s[last]) {
		return s
	}
	end := pseudoElementPattern.FindStringIndex(s[last])[0]
	return append(s[:last:last], s[last][:end]+":where(article, :is(article, .title-page, .toc) "+
		":not(.anchor))"+s[last][end:])
}

// adaptToChapterChunks makes a child combinator after a chapter match its blocks, although a long chapter wraps them in
// .stretch elements.
func (s selector) adaptToChapterChunks() selector {
	for i, part := range s {
		if s.getPart(i+1) == ">" && (strings.Contains(part, ".chapter") || strings.Contains(part, "article")) {
			s[i] = ":is(" + part + ", " + part + " > :where(.stretch))"
		}
	}
	return s
}

// adaptToHeadingLevels matches a heading by its source level. The site renumbers skipped levels for screen readers, and
// records the source level in data-level.
func (s selector) adaptToHeadingLevels() selector {
	var rename func(css.Values) css.Values
	rename = func(values css.Values) (renamed css.Values) {
		for i, v := range values {
			if tag := v.Keyword(); len(tag) == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' &&
				(i == 0 || !values[i-1].IsDelimiter(".")) {
				replacement := css.ParseValues(
					":is(" + tag + `:where(:not([data-level])), :where([data-level="` + tag[1:] + `"]))`,
				)
				replacement[0].SpaceBefore = v.SpaceBefore
				renamed = append(renamed, replacement...)
				continue
			}
			if v.Kind == css.Function {
				v.Args = rename(v.Args)
			}
			renamed = append(renamed, v)
		}
		return renamed
	}
	return selector{rename(css.ParseValues(s.String())).String()}
}
