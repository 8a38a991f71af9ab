package markdown

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
)

var plotKinds = []string{string(doc.PlotLines), string(doc.PlotBars), string(doc.PlotStacked)}

// positionedBlock is a block with its source range and the directives that apply to it.
type positionedBlock struct {
	block       doc.Block
	start, stop int
	isCaption   bool
	directives  []syntax.Directive
}

// flowBuilder groups runs of inline elements into paragraphs, and attaches directives to blocks.
type flowBuilder struct {
	*state
	items          []positionedBlock
	pendingInlines []*element
	// pendingDirectives apply to the next block.
	pendingDirectives []syntax.Directive
}

// convertFlow converts elements in a context that allows blocks.
func convertFlow(s *state, elements []*element) []doc.Block {
	f := flowBuilder{state: s, items: make([]positionedBlock, 0, len(elements))}
	f.addElements(elements)
	f.endParagraph()
	if len(f.pendingDirectives) > 0 {
		f.items = append(f.items, positionedBlock{directives: f.pendingDirectives})
	}
	attachCaptions(f.items)
	blocks := make([]doc.Block, 0, len(f.items))
	for _, item := range f.items {
		blocks = f.appendItem(blocks, item)
	}
	if len(blocks) == 0 {
		return nil
	}
	return blocks
}

func (f *flowBuilder) addElements(elements []*element) {
	for _, e := range elements {
		switch {
		case e.blocks != nil:
			f.addBlocks(e, e.blocks)
		case e.tag == "" && e.directive != nil:
			f.addDirective(*e.directive)
		case e.role == blockRole:
			f.endParagraph()
			f.addBlocks(e, f.html.convertBlock(e))
		case e.role == droppedRole || !e.containsBlocks():
			f.pendingInlines = append(f.pendingInlines, e)
		case needsNode(e.Attrs):
			f.endParagraph()
			f.addBlocks(e, applyAttrs(f.state, e.Attrs, convertFlow(f.state, e.children), true))
		default:
			f.addElements(e.children)
		}
	}
}

func (f *flowBuilder) addDirective(directive syntax.Directive) {
	f.endParagraph()
	switch last := len(f.items) - 1; {
	case directive.Name == syntax.PageBreak, directive.Name == syntax.ColumnBreak:
		f.items = append(f.items, positionedBlock{block: &doc.Break{Page: directive.Name == syntax.PageBreak}})
	case directive.Name == syntax.TableOfContents:
		f.removeTableOfContents()
	case directive.IsBelow && last >= 0:
		f.items[last].directives = append(f.items[last].directives, directive)
	default:
		f.pendingDirectives = append(f.pendingDirectives, directive)
	}
}

// removeTableOfContents removes the list that {:toc} replaces, and the title that Just the Docs gives it.
func (f *flowBuilder) removeTableOfContents() {
	if last := len(f.items) - 1; last >= 0 {
		if _, isList := f.items[last].block.(*doc.List); isList {
			f.items, f.html.hasRemovedContents = f.items[:last], true
		}
	}
	isTitleClass := func(d syntax.Directive) bool { return d.Attrs.Has("text-delta") }
	if last := len(f.items) - 1; last >= 0 && slices.ContainsFunc(f.items[last].directives, isTitleClass) {
		f.items = f.items[:last]
	}
}

func (f *flowBuilder) endParagraph() {
	if inlines := f.pendingInlines; len(inlines) > 0 {
		f.pendingInlines = nil
		f.addBlocks(&element{start: inlines[0].start, stop: inlines[len(inlines)-1].stop},
			newParagraph(f.html.convertPhrasing(inlines)))
	}
}

// addBlocks adds blocks, the result of converting e.
func (f *flowBuilder) addBlocks(e *element, blocks []doc.Block) {
	f.endParagraph()
	isSecret := func(d syntax.Directive) bool { return d.Attrs.Has(doc.ClassSecret) }
	if len(blocks) > 1 && slices.ContainsFunc(f.pendingDirectives, isSecret) {
		blocks = []doc.Block{&doc.Div{Blocks: blocks}} // The directive must hide all of them.
	}
	for _, block := range blocks {
		item := positionedBlock{block: block, start: e.start, stop: e.stop, directives: f.pendingDirectives}
		if paragraph, ok := block.(*doc.Paragraph); ok && e.isCaption && len(blocks) == 1 {
			first, ok := paragraph.Inlines[0].(*doc.Text)
			item.isCaption = ok && strings.HasPrefix(first.Value, syntax.CaptionPrefix)
		}
		f.items, f.pendingDirectives = append(f.items, item), nil
	}
}

// appendItem applies the directives of item, and appends the result to blocks.
func (f *flowBuilder) appendItem(blocks []doc.Block, item positionedBlock) []doc.Block {
	var attrs doc.Attrs
	start, stop := item.start, item.stop
	for _, directive := range item.directives {
		start, stop = min(start, directive.Offset), max(stop, directive.Offset)
		switch table, isTable := item.block.(*doc.Table); {
		case directive.Name == syntax.Attributes:
			attrs.Merge(directive.Attrs)
			if !doc.IsHeading(item.block) {
				f.anchors.addID(directive.Attrs.ID, item.start)
			}
		case directive.Name == syntax.BlockID:
			f.blocksByID[strings.ToLower(directive.Args[0])] = item
		case directive.Name == syntax.LintIgnore:
			addSuppressions(f.state, directive, item.start, item.stop)
		case !isTable:
			f.Warnf(directive.Offset, "<!-- %s --> does nothing here: it belongs directly above a table",
				directive.Name)
		case directive.Name == syntax.Form:
			table.AddClass(doc.ClassForm)
		default:
			item.block = &doc.Plot{Kind: doc.PlotKind(directive.Args[0]), Table: table, Locale: f.Locale}
		}
	}
	if item.block == nil {
		const message = "these attributes do nothing here: they belong directly above or below a block"
		if attrs.Has(doc.ClassSecret) {
			f.Diagnostics.Add(secret.NewMarkError(attrs.Pos, message))
		} else if !attrs.IsZero() {
			f.Diagnostics.Warnf(attrs.Pos, message)
		}
		return blocks
	}
	f.secrets.add(doc.GetAttrs(item.block), start, stop)
	if attrs.IsZero() {
		return append(blocks, item.block)
	}
	f.secrets.add(attrs, start, stop)
	return append(blocks, applyAttrs(f.state, attrs, []doc.Block{item.block}, false)...)
}

// checkPlot reports whether directive names a kind of plot. It warns of a near miss, but not of <!-- plot twist -->.
func checkPlot(s *state, directive *syntax.Directive) bool {
	kind := strings.Join(directive.Args, "")
	if slices.Contains(plotKinds, kind) {
		return true
	}
	if hint := diag.Suggest(kind, plotKinds); hint != "" || kind == "" {
		s.Warnf(directive.Offset, "a plot is one of %s%s", strings.Join(plotKinds, ", "), hint)
	}
	return false
}

// attachCaptions moves each caption into its table, preferring the one above. A caption between two tables belongs to
// the first only if the sequence of tables and captions also ends with a caption.
func attachCaptions(items []positionedBlock) {
	if !slices.ContainsFunc(items, func(item positionedBlock) bool { return item.isCaption }) {
		return
	}
	isTable := func(i int) bool {
		table, ok := items[i].block.(*doc.Table)
		return ok && table.Caption == nil
	}
	hasCaptionBelow := make([]bool, len(items))
	for i := len(items) - 2; i >= 0; i-- {
		hasCaptionBelow[i] = isTable(i) && items[i+1].isCaption &&
			(i+2 == len(items) || !isTable(i+2) || hasCaptionBelow[i+2])
	}
	for i := range items {
		if i > 0 && items[i-1].isCaption && isTable(i) {
			moveCaption(&items[i], &items[i-1])
		} else if hasCaptionBelow[i] {
			moveCaption(&items[i], &items[i+1])
		}
	}
}

func moveCaption(item, caption *positionedBlock) {
	table, paragraph := item.block.(*doc.Table), caption.block.(*doc.Paragraph)
	first := paragraph.Inlines[0].(*doc.Text)
	first.Value, first.Pos = first.Value[len(syntax.CaptionPrefix):], first.Pos.Right(len(syntax.CaptionPrefix))
	table.Caption = trimInlines(paragraph.Inlines)
	table.Merge(paragraph.Attrs)
	item.start, item.stop = min(item.start, caption.start), max(item.stop, caption.stop)
	item.directives, *caption = append(item.directives, caption.directives...), positionedBlock{}
}

// addSuppressions applies a lint-ignore directive to every line, in the chapter or in a template, from which the
// Markdown between start and stop came.
func addSuppressions(s *state, directive syntax.Directive, start, stop int) {
	isAdded := map[[2]diag.Pos]bool{}
	for i := s.FindSpanIndex(start); start < min(stop, len(s.Markdown)); i++ {
		end := min(stop, s.GetSpanEnd(i))
		if end <= start {
			continue
		}
		first, last := s.Pos(start), s.Pos(end-1)
		if first.Col, last.Col = 0, 0; !isAdded[[2]diag.Pos{first, last}] {
			isAdded[[2]diag.Pos{first, last}] = true
			s.chapter.Suppressions = append(s.chapter.Suppressions,
				doc.Suppression{File: first.File, FirstLine: first.Line, LastLine: last.Line, Codes: directive.Args})
		}
		start = end
	}
}
