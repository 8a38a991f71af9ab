package style

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulebook/internal/diag"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
)

// CheckStylesheet returns a warning for everything in the user's stylesheet that applies to print and that the PDF
// does not support. Cascade.Diagnostics has the warnings that depend on the element.
func CheckStylesheet(l design.Look) diag.List {
	if l.CSS == nil {
		return nil
	}
	c := checker{variables: collectVariables(l)}
	c.matcher.SupportsAttribute = isSupportedAttribute
	c.checkRules(l.CSS.Rules)
	return c.diagnostics.Sorted()
}

// A variableTable maps each custom property to the last value that any print rule gives it.
type variableTable map[string]css.Values

func (t variableTable) lookUp(name string) (css.Values, bool) {
	values, ok := t[name]
	return values, ok
}

func collectVariables(l design.Look) variableTable {
	variables := getSettings(l)
	for _, stylesheet := range look.ListStylesheets(l) {
		walkPrintRules(stylesheet.Rules, func(r *css.Rule) {
			for _, d := range r.Declarations {
				if d.IsCustomProperty() && !isGlobalKeyword(d.Values) {
					variables[d.Name] = d.Values
				}
			}
		})
	}
	return variables
}

// walkPrintRules visits the rules that can apply to some print medium.
func walkPrintRules(rules []*css.Rule, visit func(*css.Rule)) {
	for _, r := range rules {
		if r.AtKeyword == "media" {
			if canMatch, _ := matchesMedia(r.Prelude, nil); !canMatch {
				continue
			}
		}
		if r.AtKeyword != "layer" {
			visit(r)
			walkPrintRules(r.Rules, visit)
		}
	}
}

type checker struct {
	matcher     css.Matcher[struct{}]
	variables   variableTable
	diagnostics diag.List
}

const screenOnlyHint = "; if it is for the site and the EPUB, put it inside @media screen"

func (c *checker) checkRules(rules []*css.Rule) {
	for _, r := range rules {
		switch r.AtKeyword {
		case "":
			c.checkStyleRule(r)
		case "media":
			canMatch, err := matchesMedia(r.Prelude, nil)
			if err != nil {
				c.diagnostics.Warnf(r.Pos, "%v", err)
			}
			if canMatch {
				c.checkRules(r.Rules)
			}
		case "page":
			c.checkPageRule(r)
		case "font-face":
			_, diagnostics := parseFontFace(r)
			c.diagnostics.Add(diagnostics...)
		case "keyframes", "-webkit-keyframes", "charset":
		default:
			if r.AtKeyword != "layer" || !slices.Contains([]string{"site", "theme", "epub"}, r.Prelude.Keyword()) {
				suggestion := diag.Suggest(r.AtKeyword, []string{"media", "page", "font-face", "import"})
				c.diagnostics.Warnf(r.Pos, "the PDF does not support @%s%s", r.AtKeyword,
					cmp.Or(suggestion, screenOnlyHint))
			}
		}
	}
}

func (c *checker) checkStyleRule(r *css.Rule) {
	canMatch, pseudoElement := false, ""
	for _, values := range r.Prelude.Split(",") {
		switch selector, err := c.matcher.Add(values, struct{}{}); {
		case err == nil:
			canMatch, pseudoElement = true, selector.PseudoElement
		case !errors.Is(err, css.ErrNeverMatches):
			c.diagnostics.Warnf(values[0].Pos, "the PDF does not support %v%s", err, screenOnlyHint)
		}
	}
	if canMatch {
		c.checkDeclarations(r.Declarations, pseudoElement)
	}
}

func (c *checker) checkPageRule(r *css.Rule) {
	for _, values := range r.Prelude.Split(",") {
		selector, err := parsePageSelector(values)
		if err != nil {
			c.diagnostics.Warnf(r.Pos, "%v", err)
		}
		if i := slices.IndexFunc(r.Declarations, setsMargin); i >= 0 && (selector.First || selector.Blank) {
			c.diagnostics.Warnf(r.Declarations[i].Pos,
				"all the pages of a chapter have the same margins; to start its text lower, give h1 a margin-top")
		}
	}
	c.checkDeclarations(r.Declarations, pageTag)
	for _, box := range r.Rules {
		if !slices.Contains(marginBoxNames, box.AtKeyword) {
			c.diagnostics.Warnf(box.Pos, "@page can contain only margin boxes, such as @top-left%s",
				diag.Suggest(box.AtKeyword, marginBoxNames))
			continue
		}
		c.checkDeclarations(box.Declarations, pageMarginTag)
	}
}

// interactivePrefixes start the names of the properties that have no effect in print.
var interactivePrefixes = []string{
	"animation", "transition", "cursor", "color-scheme", "scroll", "user-select", "pointer-events", "font-display",
}

// configurationKeys maps a property to the key of book.toml that replaces it.
var configurationKeys = map[string]string{"size": "paper", "bleed": "bleed"}

// checkDeclarations checks declarations for an element with the given tag, which is "" for any element.
func (c *checker) checkDeclarations(declarations []css.Declaration, tag string) {
	for _, d := range declarations {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(d.Name, prefix) }
		if d.IsCustomProperty() || slices.ContainsFunc(interactivePrefixes, hasPrefix) {
			continue
		}
		values, isComplete := d.Values.Substitute(c.variables.lookUp)
		expanded := expandShorthand(d.Name, values)
		isValid := isComplete && newScratchBuilder(tag).trySet(expanded)
		switch {
		case isValid:
		case configurationKeys[d.Name] != "":
			c.diagnostics.Warnf(d.Pos, "the PDF does not support %s: %s; set %s in book.toml",
				d.Name, values.String(), configurationKeys[d.Name])
		case !isKnownProperty(d.Name):
			c.diagnostics.Warnf(d.Pos, "the PDF does not support %s%s", d.Name,
				cmp.Or(suggestProperty(d.Name), screenOnlyHint))
		case !isComplete:
			c.reportUnresolvedVariables(d, values)
		default:
			c.diagnostics.Warnf(d.Pos, "the PDF does not support %q as %s, and skips the declaration", values.String(),
				d.Name)
		}
	}
}

// suggestProperty suggests a property of which name is a typo. A name that differs by more, as text-shadow does from
// box-shadow, is another property.
func suggestProperty(name string) string {
	const maxEditDistance = 2
	return diag.Suggest(name, slices.DeleteFunc(listPropertyNames(), func(known string) bool {
		return levenshtein.ComputeDistance(name, known) > maxEditDistance
	}))
}

func (c *checker) reportUnresolvedVariables(d css.Declaration, values css.Values) {
	values.Walk(func(v *css.Value) {
		if !v.IsFunction("var") || len(v.Args) == 0 {
			return
		}
		if name := v.Args[0].Text; c.variables[name] != nil {
			c.diagnostics.Warnf(d.Pos, "%s has a circular definition", name)
		} else {
			suggestion := diag.Suggest(name, slices.Sorted(maps.Keys(c.variables)))
			c.diagnostics.Warnf(d.Pos, "%s has no value in print%s", name, suggestion)
		}
	})
}

// newScratchBuilder returns a builder for validating values, for an element with the given tag.
func newScratchBuilder(tag string) builder {
	cascade := &Cascade{Print: design.DefaultPrint("")}
	cascade.rootFontSize = cascade.FontSize
	parent, child := newInitialStyle(cascade.FontSize), newInitialStyle(cascade.FontSize)
	parent.node, child.node = &node{
		cascade: cascade,
	}, &node{
		cascade: cascade,
		parent:  parent,
		element: Element{Tag: tag},
	}
	return builder{child}
}
