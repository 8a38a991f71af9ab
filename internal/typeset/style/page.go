package style

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/css"
)

// PageKind holds the properties of a page that an @page selector can test.
type PageKind struct {
	Name string
	// First is set on the first page of each chapter, and Blank on an empty page inserted before it.
	Left, First, Blank bool
}

// Page is the style of a kind of page. Its Margin includes the margins of book.toml.
type Page struct {
	*Style
	Kind PageKind
	// MarginBoxes holds the margin boxes that have content, by names such as "top-left".
	MarginBoxes map[string]*Style
	// Pos is the position of the last margin declaration, if there is one.
	Pos diag.Pos
	// HasUserMargins is set if book.toml or the user's stylesheet sets the margins.
	HasUserMargins bool
}

var marginBoxNames = []string{
	"top-left-corner", "top-left", "top-center", "top-right", "top-right-corner",
	"left-top", "left-middle", "left-bottom", "right-top", "right-middle", "right-bottom",
	"bottom-left-corner", "bottom-left", "bottom-center", "bottom-right", "bottom-right-corner",
}

// A pageSelector matches the pages that satisfy all of its non-zero fields.
type pageSelector struct {
	PageKind
	isRight bool
}

type pageRule struct {
	pageSelector
	source     *css.Rule
	isUserRule bool
	// precedence orders the rules. A later stylesheet overrides :left and :right, so that one rule can change a look's
	// running head on both sides.
	precedence int
}

func parsePageSelector(values css.Values) (selector pageSelector, err error) {
	if len(values) > 0 && values[0].Kind == css.Ident {
		selector.Name, values = values[0].Text, values[1:]
	}
	flags := map[string]*bool{
		"left": &selector.Left, "right": &selector.isRight, "first": &selector.First, "blank": &selector.Blank,
	}
	for ; len(values) > 0; values = values[2:] {
		if len(values) < 2 || !values[0].IsDelimiter(":") || flags[values[1].Keyword()] == nil {
			return selector, fmt.Errorf(
				"the PDF does not support %q after @page; use a name, :left, :right, :first or :blank", values.String())
		}
		*flags[values[1].Keyword()] = true
	}
	return selector, nil
}

func (s pageSelector) matches(kind PageKind) bool {
	return (s.Name == "" || s.Name == kind.Name) && (!s.Left || kind.Left) && (!s.isRight || !kind.Left) &&
		(!s.First || kind.First) && (!s.Blank || kind.Blank)
}

func (c *Cascade) addPageRule(source *css.Rule, stylesheetIndex int, isUserRule bool) {
	for _, values := range source.Prelude.Split(",") {
		selector, err := parsePageSelector(values)
		if err != nil {
			continue
		}
		precedence, hasSide := 2*stylesheetIndex, selector.Left || selector.isRight
		weights := map[int]bool{1: hasSide, 1 << 8: selector.First || selector.Blank, 1 << 9: selector.Name != ""}
		for weight, applies := range weights {
			if applies {
				precedence += weight
			}
		}
		c.pageRules = append(c.pageRules, pageRule{selector, source, isUserRule, precedence})
		c.Mirror = c.Mirror || isUserRule && hasSide && c.Layout == doc.LayoutBook
	}
}

// Page returns the style of a kind of page.
func (c *Cascade) Page(kind PageKind) *Page {
	c.mutex.Lock()
	page := c.pages[kind]
	c.mutex.Unlock()
	if page == nil {
		page = c.computePage(kind)
		c.mutex.Lock()
		c.pages[kind] = page
		c.mutex.Unlock()
	}
	return page
}

// newMarginRule returns a rule that sets the margins of book.toml.
func (c *Cascade) newMarginRule(kind PageKind) *rule {
	margins := []float64{c.Margins.Top, c.Margins.Outer, c.Margins.Bottom, c.Margins.Inner}
	if kind.Left {
		margins[Left], margins[Right] = margins[Right], margins[Left]
	}
	var text string
	for _, margin := range margins {
		text += " " + strconv.FormatFloat(margin, 'f', -1, 64) + "pt"
	}
	return &rule{declarations: []css.Declaration{{Name: "margin", Values: css.ParseValues(text)}}}
}

func (c *Cascade) computePage(kind PageKind) *Page {
	page := &Page{Kind: kind, MarginBoxes: map[string]*Style{}, HasUserMargins: c.HasExplicitMargins}
	rules, boxRules := []*rule{c.newMarginRule(kind)}, map[string][]*rule{}
	matched := slices.DeleteFunc(slices.Clone(c.pageRules), func(r pageRule) bool { return !r.matches(kind) })
	slices.SortStableFunc(matched, func(a, b pageRule) int { return cmp.Compare(a.precedence, b.precedence) })
	for _, r := range matched {
		declarations := r.source.Declarations
		// The margins of book.toml override those of a look, and screens and cards do not use a book's margins.
		isOverridden := r.Name == "" && (!r.isUserRule && c.HasExplicitMargins || c.Layout != doc.LayoutBook)
		if i := slices.IndexFunc(declarations, setsMargin); i >= 0 && (isOverridden || r.First || r.Blank) {
			declarations = slices.DeleteFunc(slices.Clone(declarations), setsMargin)
		} else if i >= 0 {
			page.Pos, page.HasUserMargins = declarations[i].Pos, page.HasUserMargins || r.isUserRule
		}
		rules = append(rules, &rule{declarations: declarations, isUserRule: r.isUserRule})
		for _, box := range r.source.Rules {
			boxRule := &rule{declarations: box.Declarations, isUserRule: r.isUserRule}
			boxRules[box.AtKeyword] = append(boxRules[box.AtKeyword], boxRule)
		}
	}
	page.Style = computeStyle(c.Body, Element{Tag: pageTag}, rules)
	for _, name := range marginBoxNames {
		if boxRules[name] == nil {
			continue
		}
		if box := computeStyle(page.Style, Element{Tag: pageMarginTag}, boxRules[name]); box.Content != nil &&
			!box.Hidden {
			box.matchState.Language = c.Body.Language()
			page.MarginBoxes[name] = box
		}
	}
	return page
}

func setsMargin(d css.Declaration) bool { return strings.HasPrefix(d.Name, "margin") }
