package style

import (
	"slices"
	"strings"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/font"
)

// Medium describes the paper and print settings that a document is laid out for.
type Medium struct {
	design.Print
	Layout doc.Layout
	// SaveInk prints in black, with outlines instead of fills.
	SaveInk bool
	// Fonts gives the sizes of the units ex and ch. If it is nil, both are 0.5em.
	Fonts *font.Set
}

// MinFontSize is the minimum size of text other than superscripts and subscripts.
func (m Medium) MinFontSize() float64 {
	if m.Layout == doc.LayoutScreen {
		return MinScreenFontSize
	}
	return 0
}

// Cascade holds the rules of a look that apply to one medium. It is safe for concurrent use.
type Cascade struct {
	Medium
	// Root is the style of the html element, and Body of the body element, from which all other styles descend.
	Root, Body *Style

	matcher                     css.Matcher[*rule]
	pageRules                   []pageRule
	rootFontSize                float64
	usesCounters, isRightToLeft bool
	// staticWarnings returns the positions that CheckStylesheet reports, which need no second warning.
	staticWarnings func() map[diag.Pos]bool

	mutex       sync.Mutex
	pages       map[PageKind]*Page
	diagnostics diag.List
}

// A rule is a declaration block under one selector.
type rule struct {
	declarations []css.Declaration
	// isUserRule is set if the rule is in the book's stylesheet rather than in a built-in look.
	isUserRule bool
	// isUniversal is css.Selector.IsUniversal.
	isUniversal bool
	// matchesFigureAndImage is set if the rule matches both an img and its figure, which have the same classes.
	matchesFigureAndImage bool
}

// isReportable reports whether a declaration of r that has no effect on a matched element needs a warning.
func (r *rule) isReportable() bool { return r.isUserRule && !r.isUniversal }

// New returns the cascade of book's look for medium.
func New(book *design.Book, medium Medium) *Cascade {
	c := &Cascade{Medium: medium, pages: map[PageKind]*Page{}, rootFontSize: medium.FontSize}
	c.matcher.SupportsAttribute, c.isRightToLeft = isSupportedAttribute, book.Direction() == doc.RightToLeft
	c.staticWarnings = sync.OnceValue(func() map[diag.Pos]bool {
		positions := map[diag.Pos]bool{}
		for _, warning := range CheckStylesheet(book.Look) {
			positions[warning.Pos] = true
		}
		return positions
	})
	for index, stylesheet := range look.ListStylesheets(book.Look) {
		c.addRules(stylesheet.Rules, index, stylesheet == book.Look.CSS)
	}
	initial := newInitialStyle(c.FontSize)
	initial.node, initial.customProperties = &node{cascade: c}, initial.customProperties.Extend(getSettings(book.Look))
	root := Element{Tag: "html"}.WithAttribute("lang", book.Lang).WithAttribute("dir", book.Direction())
	c.Root = initial.ComputeChild(root)
	c.rootFontSize = c.Root.Size
	bodyClass := "chapter-page"
	if medium.Layout != doc.LayoutBook {
		bodyClass = string(medium.Layout) + "-page"
	}
	c.Body = c.Root.ComputeChild(Element{Tag: "body", Classes: bodyClass})
	return c
}

// addRules adds the rules that apply to the medium. CheckStylesheet reports those that are unsupported.
func (c *Cascade) addRules(rules []*css.Rule, stylesheetIndex int, isUserRule bool) {
	for _, source := range rules {
		switch source.AtKeyword {
		case "media":
			if matches, _ := matchesMedia(source.Prelude, &c.Medium); matches {
				c.addRules(source.Rules, stylesheetIndex, isUserRule)
			}
		case "page":
			c.addPageRule(source, stylesheetIndex, isUserRule)
		case "":
			c.usesCounters = c.usesCounters || slices.ContainsFunc(source.Declarations, printsCounter)
			for _, values := range source.Prelude.Split(",") {
				added := &rule{declarations: source.Declarations, isUserRule: isUserRule}
				selector, _ := c.matcher.Add(values, added)
				added.isUniversal = selector.IsUniversal
			}
		}
	}
}

// Diagnostics lists the user's declarations that the PDF cannot apply to an element whose style was computed.
func (c *Cascade) Diagnostics() diag.List {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.diagnostics = c.diagnostics.Sorted()
	return slices.Clone(c.diagnostics)
}

func (c *Cascade) warnf(pos diag.Pos, format string, args ...any) {
	if c.staticWarnings()[pos] {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.diagnostics.Warnf(pos, format, args...)
}

// A node links a Style into the tree of computed styles.
type node struct {
	cascade *Cascade
	// The style is a function of parent, element and matchState.
	parent     *Style
	element    Element
	matchState css.MatchState

	mutex sync.RWMutex
	// children caches selector matching, and distinctChildren holds each different child style once.
	children         map[childKey]childResult
	distinctChildren map[distinctChildKey]*Style
	withCounters     map[*CounterValues]*Style
}

type childKey struct {
	subject  css.Subject
	siblings css.SiblingState
}

type childResult struct {
	style        *Style
	nextSiblings css.SiblingState
}

type distinctChildKey struct {
	element    Element
	matchState css.MatchState
}

// Cascade returns the cascade that computed s.
func (s *Style) Cascade() *Cascade { return s.cascade }

// ComputeChild returns the style of a child element that has no siblings.
func (s *Style) ComputeChild(element Element) *Style { return s.ComputeChildren([]Element{element})[0] }

// ComputeChildren returns the style of each child element. One without a Tag stands for text, and its style is s.
func (s *Style) ComputeChildren(elements []Element) []*Style {
	styles := make([]*Style, len(elements))
	for i := range styles {
		styles[i] = s
	}
	var siblings css.SiblingState
	for i, subject := range s.cascade.matcher.Subjects(elements) {
		result := s.lookUpChild(childKey{subject, siblings})
		styles[i], siblings = result.style, result.nextSiblings
	}
	return styles
}

// ComputeInlines is ComputeChildren for inlines.
func (s *Style) ComputeInlines(inlines []doc.Inline) []*Style {
	const typicalCount = 16
	elements := make([]Element, 0, typicalCount)
	for _, inline := range inlines {
		elements = append(elements, InlineElement(inline))
	}
	return s.ComputeChildren(elements)
}

func (s *Style) lookUpChild(key childKey) childResult {
	s.mutex.RLock()
	result, ok := s.children[key]
	s.mutex.RUnlock()
	if ok {
		return result
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.children == nil {
		s.children, s.distinctChildren = map[childKey]childResult{}, map[distinctChildKey]*Style{}
	}
	matchState, nextSiblings := s.cascade.matcher.Match(s.matchState, key.siblings, key.subject)
	distinctKey := distinctChildKey{key.subject.Element, matchState}
	if s.distinctChildren[distinctKey] == nil {
		s.distinctChildren[distinctKey] = s.newChild(key.subject.Element, matchState)
	}
	s.children[key] = childResult{s.distinctChildren[distinctKey], nextSiblings}
	return s.children[key]
}

func (s *Style) newChild(element Element, matchState css.MatchState) *Style {
	rulesByPseudo := map[string][]*rule{}
	counterpartRules := s.matchCounterpart(element, matchState)
	for _, matched := range s.cascade.matcher.Rules(matchState) {
		if slices.ContainsFunc(counterpartRules, func(r css.MatchedRule[*rule]) bool {
			return r.Rule == matched.Rule
		}) {
			matched.Rule = new(*matched.Rule)
			matched.Rule.matchesFigureAndImage = true
		}
		rulesByPseudo[matched.PseudoElement] = append(rulesByPseudo[matched.PseudoElement], matched.Rule)
	}
	child := computeStyle(s, element, rulesByPseudo[""])
	child.matchState = matchState

	computePseudo := func(name string) *Style {
		if rulesByPseudo[name] == nil && (name != "::marker" || element.Tag != "li") {
			return nil
		}
		pseudo := computeStyle(child, element.PseudoElement(name), rulesByPseudo[name])
		pseudo.matchState.Language = matchState.Language
		return pseudo
	}
	// computeGenerated returns a ::before or ::after as either a block or inline content.
	computeGenerated := func(name string) (block, inline *Style) {
		pseudo := computePseudo(name)
		if pseudo == nil || pseudo.Content == nil || pseudo.Hidden {
			return nil, nil
		}
		for _, r := range rulesByPseudo[name] {
			if r.isReportable() && len(r.declarations) > 0 && !supportsGeneratedContent(element.Tag, pseudo.IsBlock) {
				s.cascade.warnf(r.declarations[0].Pos, "the PDF does not support this %s on a %s element", name,
					element.Tag)
			}
		}
		if pseudo.IsBlock {
			return pseudo, nil
		}
		return nil, pseudo
	}
	child.Marker, child.FirstLetter = computePseudo("::marker"), computePseudo("::first-letter")
	child.BeforeBlock, child.Before = computeGenerated("::before")
	child.AfterBlock, child.After = computeGenerated("::after")
	return child
}

// matchCounterpart returns the rules of the img in element if that is an image's figure, or of the figure s if element
// is its img. matchState is that of element.
func (s *Style) matchCounterpart(element Element, matchState css.MatchState) []css.MatchedRule[*rule] {
	matcher := &s.cascade.matcher
	if element.Tag == "img" && s.element.Tag == "figure" {
		return matcher.Rules(s.matchState)
	}
	if classes, isImage := strings.CutPrefix(element.Classes, "picture"); element.Tag == "figure" && isImage {
		element.Tag, element.Classes = "img", classes
		return matcher.Rules(matcher.MatchChildren(matchState, []Element{element})[0])
	}
	return nil
}

func supportsGeneratedContent(tag string, isBlock bool) bool {
	switch role := getRole(tag); {
	case role&(roleRow|roleImage|roleField) != 0, tag == "table", tag == "body", tag == "code":
		return false
	case role&(roleInline|roleCell) != 0:
		return !isBlock
	}
	return true
}
