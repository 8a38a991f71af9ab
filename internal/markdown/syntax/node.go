package syntax

import (
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
)

// Marker is a line that only delimits or annotates other blocks. Its source is a fence's title, and its children are
// the Markdown that follows its HTML on the same line.
type Marker struct {
	blockNode
	// Tag is FenceTag or an HTML tag name, if the line opens or closes such an element.
	Tag       string
	IsClosing bool
	Attrs     doc.Attrs
	// HTML is a tag inside which Markdown is parsed.
	HTML []Segment
	// ClosesAll is set on a Homebrewery page break, which closes every open div.
	ClosesAll bool
	Directive *Directive
}

// CalloutTitle is the first child of a blockquote that is an alert or an admonition. Its source is the title.
type CalloutTitle struct {
	blockNode
	// Name is the kind of callout, in lower case. Options are what Obsidian's themes accept after a pipe.
	Name, Options string
	// IsAlert is set if the callout is written as > [!name].
	IsAlert bool
}

// Embed is ![[Note#Fragment]] on a line of its own. Its children are the link that replaces it on failure.
type Embed struct {
	blockNode
	Path, Fragment string
}

// Footnote is a footnote definition.
type Footnote struct {
	blockNode
	Label string
}

// MathBlock is display math.
type MathBlock struct {
	blockNode
	Lines []Segment
}

// Table is a pipe table or one of pandoc's tables.
type Table struct {
	blockNode
	Columns []doc.Align
	// Rows starts with HeadRowCount header rows.
	Rows         []Row
	HeadRowCount int
	// HasSpans is set if cells may span rows or columns.
	HasSpans bool
	Caption  Cell
	Stop     int
}

// Row is a row of a Table that starts at Offset.
type Row struct {
	Offset int
	Cells  []Cell
}

// Cell is a cell of a Row.
type Cell struct {
	Segment
	// Node holds the parsed content. It is nil if Segment contains no markup.
	Node                    *ast.Paragraph
	ExtraColumns, ExtraRows int
}

// Styled is emphasis or another inline format.
type Styled struct {
	inlineNode
	Format doc.Format
}

// Span is inline content with attributes. Stop is the offset after it, and AttrsOffset that of the attributes.
type Span struct {
	inlineNode
	Attrs             doc.Attrs
	AttrsOffset, Stop int
}

// AttributeList holds the attributes of the preceding inline. Stop is the offset after it.
type AttributeList struct {
	inlineNode
	Attrs doc.Attrs
	Stop  int
}

// FootnoteReference refers to Definition or, if that is nil, is an inline footnote whose text is its children.
type FootnoteReference struct {
	inlineNode
	Definition *Footnote
}

// Math is inline TeX.
type Math struct {
	inlineNode
	TeX Segment
}

// Replacement is literal text that stands for other source text, with an optional Directive.
type Replacement struct {
	inlineNode
	Text      string
	Directive *Directive
}

// The converter distinguishes nodes by type, so one kind serves all.
var kindExtension = ast.NewNodeKind("Extension")

type blockNode struct{ ast.BaseBlock }

func (*blockNode) Kind() ast.NodeKind          { return kindExtension }
func (n *blockNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type inlineNode struct{ ast.BaseInline }

func (*inlineNode) Kind() ast.NodeKind          { return kindExtension }
func (n *inlineNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// initNode prepares a node literal for insertion into the tree, at offset.
func initNode[N interface {
	ast.Node
	Init(ast.Node)
}](node N, offset int) N {
	node.Init(node)
	node.SetPos(offset)
	return node
}

func newValue(start, stop int) text.SingleLineValue {
	return text.NewSingleLineValueFromIndex(text.NewIndex(start, stop), nil)
}

func newText(start, stop int) *ast.Text { return ast.NewText(newValue(start, stop)) }

// GetSegments returns the source ranges of value.
func GetSegments(value text.Value) (segments []Segment) {
	for _, index := range value.Indices() {
		segments = append(segments, text.NewSegment(index.Start, index.Stop))
	}
	return segments
}

// FindEnd returns the offset after the last line of text in block.
func FindEnd(block ast.Node) int {
	end := 0
	for node, ok := block.(ast.BlockNode); ok; node, ok = node.LastChild().(ast.BlockNode) {
		lines := node.Source()
		switch n := node.(type) {
		case *Table:
			return n.Stop
		case *ast.CodeBlock:
			lines = n.Value.Segments()
		case *ast.HTMLBlock:
			lines = n.Value.Segments()
		}
		if end = max(end, node.Pos()+1); len(lines) > 0 {
			end = max(end, lines[len(lines)-1].Stop)
		}
	}
	return end
}
