package doc

import (
	"rulebook/internal/diag"
	"rulebook/internal/locale"
)

// Block is a part of a chapter that takes whole lines.
type Block interface{ block() }

// Paragraph is running text.
type Paragraph struct {
	Attrs
	Inlines []Inline
}

// Heading starts a section.
type Heading struct {
	Attrs
	Pos   diag.Pos
	Level int
	// ID is the author's {#id}, else GitHub's anchor. It is unique in the chapter.
	ID string
	// DocumentID is unique in the document, for formats that join the chapters.
	DocumentID string
	Inlines    []Inline
}

// IsHeading reports whether a block is a Heading.
func IsHeading(block Block) bool {
	_, ok := block.(*Heading)
	return ok
}

// List is a bulleted or numbered list.
type List struct {
	Attrs
	Ordered bool
	Start   int
	// Numbers has each item's number, if they do not count up from Start.
	Numbers   []int
	Numbering Numbering
	// Tight lists have no space between their items.
	Tight bool
	Items []*Item
}

// Task is the state of a list item's checkbox.
type Task uint8

// The states of a checkbox.
const (
	NoTask Task = iota
	TaskOpen
	TaskDone
)

// Item is an entry in a List.
type Item struct {
	Task   Task
	Blocks []Block
}

// Quote is a block quotation.
type Quote struct {
	Attrs
	Blocks []Block
}

// Div groups blocks under attributes: ::: name, <div class>, or an alert.
type Div struct {
	Attrs
	// Title is a sidebar's: the author's, else its kind's name. It may have none.
	Title  []Inline
	Blocks []Block
}

// CodeBlock is preformatted text. Its parts join to whole lines, each ending
// in a newline.
type CodeBlock struct {
	Attrs
	Lang  string
	Parts []*Text
}

// Definitions is a definition list.
type Definitions struct {
	Attrs
	Items []*Definition
}

// Definition is one or more terms and what they mean.
type Definition struct {
	Terms  [][]Inline
	Blocks []Block
}

// ImageBlock is an image that is alone in its paragraph. The image's title is its caption.
type ImageBlock struct {
	Image *Image
	// Caption is the image's title again, with its positions and figures.
	Caption []Inline
}

// Divider is a thematic break.
type Divider struct{}

// Break is <!-- pagebreak --> or <!-- columnbreak -->.
type Break struct{ Page bool }

// Align is a column's alignment.
type Align uint8

// The alignments. With AlignAuto the author chose none.
const (
	AlignAuto Align = iota
	AlignLeft
	AlignCenter
	AlignRight
)

// Table is a grid of cells. Short rows are padded, so that with their spans
// the cells of every row cover every column.
type Table struct {
	Attrs
	Pos     diag.Pos
	Caption []Inline
	// Columns has one entry for each column.
	Columns []Align
	// Head is empty when the author left every header cell blank.
	Head, Body []*Row
}

// Row is a row of a Table. As in HTML, it omits cells that a span covers.
type Row struct {
	Pos   diag.Pos
	Cells []*Cell
}

// Cell is a cell of a Table.
type Cell struct {
	// Column is the first column that the cell covers, from 0.
	Column int
	// ExtraColumns and ExtraRows count what it spans beyond its own.
	ExtraColumns, ExtraRows int
	Inlines                 []Inline
}

// PlotKind says how a Plot draws its series.
type PlotKind string

// The kinds of plot.
const (
	PlotLines   PlotKind = "lines"
	PlotBars    PlotKind = "bars"
	PlotStacked PlotKind = "stacked"
)

// Plot is a table drawn as a chart: <!-- plot KIND --> above it. The first
// column is the x axis, and each other column is a series of numbers.
type Plot struct {
	Kind  PlotKind
	Table *Table
	// Locale says how the numbers are written.
	Locale locale.Locale
}

func (*Paragraph) block()   {}
func (*Heading) block()     {}
func (*List) block()        {}
func (*Quote) block()       {}
func (*Div) block()         {}
func (*CodeBlock) block()   {}
func (*Definitions) block() {}
func (*ImageBlock) block()  {}
func (*Divider) block()     {}
func (*Break) block()       {}
func (*Table) block()       {}
func (*Plot) block()        {}
