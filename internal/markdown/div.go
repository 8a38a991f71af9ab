package markdown

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
)

var (
	alertKinds = []string{"note", "tip", "important", "warning", "caution"}
	// sidebarKinds maps the names that other tools use to alertKinds.
	sidebarKinds = map[string]string{
		"note": "note", "info": "note", "tip": "tip", "hint": "tip", "important": "important",
		"warning": "warning", "attention": "warning", "caution": "caution", "danger": "caution",
	}
	// boxClasses maps the name of a callout that is not a sidebar to its class.
	boxClasses = map[string]string{
		"statblock": doc.ClassStatBlock, "read-aloud": doc.ClassReadAloud, "readaloud": doc.ClassReadAloud,
	}
)

// convertCallout converts the blockquote that starts with title.
func convertCallout(s *state, title *syntax.CalloutTitle) *doc.Div {
	name, pos := title.Name, s.Pos(title.Pos())
	hint := diag.Suggest(name, alertKinds)
	if title.IsAlert && hint != "" && sidebarKinds[name] == "" && name != "quote" && name != "cite" {
		s.Warnf(title.Pos(), "[!%s] is not a kind of alert, so this is set as a note%s", strings.ToUpper(name), hint)
	}
	inlines, blocks := s.inlines.convertTextRun(title), s.blocks.convertSiblings(title.NextSibling())
	var div *doc.Div
	if class := boxClasses[name]; class != "" || syntax.IsSecretName(name) {
		div = newDiv(s, doc.Attrs{Pos: pos, Classes: []string{cmp.Or(class, doc.ClassSecret)}}, inlines, blocks)
	} else {
		div = newSidebar(s, pos, name, inlines, blocks)
	}
	options := strings.FieldsFunc(title.Options, func(r rune) bool { return !syntax.IsNameRune(r) })
	if slices.ContainsFunc(options, syntax.IsSecretName) {
		div.AddClass(doc.ClassSecret)
	}
	if secret.IsSecret(div) && title.NextSibling() == nil && (!title.IsAlert || len(inlines) == 0) {
		s.Diagnostics.Add(secret.NewMarkError(pos, "this secret is empty, so the text after it is not hidden"))
	}
	return div
}

// findSidebarClass returns the class in attrs that makes a block a sidebar, or "", and the class without Quarto's
// prefix callout-.
func findSidebarClass(attrs doc.Attrs) (class, name string) {
	for _, class := range attrs.Classes {
		if name := strings.TrimPrefix(strings.ToLower(class), "callout-"); sidebarKinds[name] != "" {
			return class, name
		}
	}
	return "", ""
}

// newDiv groups blocks. The result is a sidebar if a class names a kind of sidebar.
func newDiv(s *state, attrs doc.Attrs, title []doc.Inline, blocks []doc.Block) *doc.Div {
	if setting, _ := attrs.Setting("title"); len(title) == 0 && setting.Value != "" {
		title = []doc.Inline{&doc.Text{Value: CurlQuotes(s.Locale, collapseSpaces(setting.Value)), Pos: setting.Pos}}
		attrs.Settings = slices.DeleteFunc(attrs.Settings, func(other doc.Setting) bool { return other.Key == "title" })
	}
	class, name := findSidebarClass(attrs)
	if class == "" && (len(title) == 0 || !attrs.Has(doc.ClassSidebar)) {
		return &doc.Div{Attrs: attrs, Blocks: slices.Concat(newParagraph(appendStyled(nil, doc.Strong, title)), blocks)}
	}
	attrs.RemoveClass(class)
	sidebar := newSidebar(s, attrs.Pos, cmp.Or(name, "note"), title, blocks)
	sidebar.Merge(attrs)
	return sidebar
}

// newSidebar returns the box of an alert, a callout or an admonition. A name that is not one of alertKinds becomes a
// class, and the default title.
func newSidebar(s *state, pos diag.Pos, name string, title []doc.Inline, blocks []doc.Block) *doc.Div {
	if len(title) == 0 && len(blocks) > 1 {
		// GitHub does not render an alert with text after its marker, so a title there is a bold first line.
		if first, ok := blocks[0].(*doc.Paragraph); ok && unwrapBold(first.Inlines) != nil && first.IsZero() {
			title, blocks = unwrapBold(first.Inlines), blocks[1:]
		}
	}
	kind := cmp.Or(sidebarKinds[name], "note")
	sidebar := &doc.Div{Attrs: doc.SidebarAttrs(kind), Title: title, Blocks: blocks}
	sidebar.Pos = pos
	defaultTitle := s.Locale.Translate(kind)
	if name != kind {
		sidebar.AddClass(name)
		defaultTitle = source.Capitalize(strings.ReplaceAll(name, "-", " "))
	}
	if len(title) == 0 {
		sidebar.Title = []doc.Inline{&doc.Text{Value: defaultTitle, Pos: pos}}
	}
	return sidebar
}

// needsNode reports whether attrs justify a Div or a Span. An id alone is an alias, and only an image or a box has a
// size.
func needsNode(attrs doc.Attrs) bool {
	return len(attrs.Classes) > 0 ||
		slices.ContainsFunc(attrs.Settings, func(s doc.Setting) bool { return s.Key != "width" && s.Key != "height" })
}

// applyAttrs gives attrs to the only block in blocks, or to a Div around them if forcesDiv is set or that is
// impossible.
func applyAttrs(s *state, attrs doc.Attrs, blocks []doc.Block, forcesDiv bool) []doc.Block {
	if attrs.IsZero() {
		return blocks
	}
	var before, after []doc.Block
	if attrs.RemoveClass("break-before") {
		before = []doc.Block{&doc.Break{Page: true}}
	}
	if attrs.RemoveClass("break-after", "page-break", "pagebreak") {
		after = []doc.Block{&doc.Break{Page: true}}
	}
	var merged doc.Block
	if len(blocks) == 1 && !forcesDiv {
		merged = mergeAttrs(s, attrs, blocks[0])
	}
	if merged != nil {
		blocks = []doc.Block{merged}
	} else if needsNode(attrs) && (len(blocks) > 0 || forcesDiv && isUserStyled(attrs)) {
		blocks = []doc.Block{newDiv(s, attrs, nil, blocks)}
	}
	return slices.Concat(before, blocks, after)
}

// isUserStyled reports whether attrs have only classes without a built-in meaning. Such a Div is kept even if it is
// empty, because CSS can give it a size or a cell of a grid.
func isUserStyled(attrs doc.Attrs) bool {
	sidebarClass, _ := findSidebarClass(attrs)
	return len(attrs.Classes) > 0 && sidebarClass == "" && !attrs.IsBox() && !secret.IsSecret(&attrs)
}

// mergeAttrs returns block with attrs, or nil if it needs a Div around it.
func mergeAttrs(s *state, attrs doc.Attrs, block doc.Block) doc.Block {
	sidebarClass, _ := findSidebarClass(attrs)
	isBox := attrs.IsBox() || sidebarClass != ""
	switch b := block.(type) {
	case *doc.Heading:
		b.ID, attrs.ID = cmp.Or(attrs.ID, b.ID), ""
	case *doc.Quote:
		if b.Merge(attrs); isBox {
			return newDiv(s, b.Attrs, nil, b.Blocks)
		}
		return b
	case *doc.Paragraph, *doc.List:
		if isBox {
			return nil
		}
	case *doc.Div:
		if !b.IsBox() {
			return nil
		}
	case *doc.Divider, *doc.Break:
		return b
	}
	block.(doc.Attributed).Attributes().Merge(attrs)
	return block
}
