package doc

import "rulebook/internal/diag"

// Inline is a part of a line of text.
type Inline interface{ inline() }

// Text is plain text. Outside code it holds no newline. Texts may be
// adjacent: one is cut wherever its source is not contiguous, so that its nth
// character is at Pos.Right(n). A printed value's Pos is its template action.
type Text struct {
	Value string
	Pos   diag.Pos
	// Figure is set when a template printed a number, or a rule gave or chose the words.
	Figure *Figure
	// Explains is set on one Text of a sentence that explains a rule.
	Explains *Explanation
}

// Origin is where a printed number came from.
type Origin uint8

// The origins, from the least to the most accountable.
const (
	// Typed numbers reach no rule.
	Typed Origin = iota
	// Literal numbers are declared to be no figure: a year, or the name "d100".
	Literal
	// Given numbers are inputs that the author chose.
	Given
	// Computed numbers come from a rule or from data.
	Computed
)

// Figure records one printing of a value, or one choice of words. When the
// value is Markdown, several Texts may share the Figure.
type Figure struct {
	Origin Origin
	// Call is the rule and its inputs, such as "(bands 43).Critical".
	Call string
	// Trace is the evaluation trace of a computed figure, or nil.
	Trace *Trace
	Kind  FigureKind
	// Localized is set if the number's separators come from the book's language, and not from its author.
	Localized bool
	// DocumentID is set if the figure is the name of the Foundry document with this ID.
	DocumentID string
}

// FigureKind is what a figure shows.
type FigureKind uint8

// The kinds of figure. A Branch is the author's own words, inside an if that a rule decided.
const (
	NumberFigure FigureKind = iota
	WordFigure
	BranchFigure
)

// IsNumber reports whether f, which may be nil, holds a number.
func (f *Figure) IsNumber() bool { return f != nil && f.Kind == NumberFigure }

// IsPrinted reports whether f, which may be nil, is a value, all of which has one position.
func (f *Figure) IsPrinted() bool { return f != nil && f.Kind != BranchFigure }

// Format is an inline text style.
type Format uint8

// The formats.
const (
	Emphasis Format = iota + 1
	Strong
	Strike
	Underline
	Superscript
	Subscript
)

// Styled is text in a Format.
type Styled struct {
	Format  Format
	Inlines []Inline
}

// Span is text under attributes: [text]{.name}, or <span class>.
type Span struct {
	Attrs
	Inlines []Inline
}

// Code is a code span.
type Code struct{ Parts []*Text }

// Link leads to a URL or, when Target is set, to a location in the book.
type Link struct {
	Attrs
	Pos diag.Pos
	// URL is the destination as the author wrote it, unescaped.
	URL   string
	Title string
	// TitleText is Title again, with its positions and figures.
	TitleText []Inline
	Target    *Target
	// Broken marks a link into the book that leads nowhere. Writers print its
	// text alone.
	Broken bool
	// Handout is the file that a Broken link leads to in the formats that publish it beside them.
	Handout *Asset
	Inlines []Inline
}

// Target is a location in the book, perhaps in another document.
type Target struct {
	Document *Document
	Chapter  *Chapter
	// Heading is nil for the start of the chapter.
	Heading *Heading
	// ID is a key of Chapter.AnchorNodes if the target is a node in the section of Heading, and otherwise "".
	ID string
}

// Image is an inline image.
type Image struct {
	Attrs
	Pos   diag.Pos
	URL   string
	Title string
	// TitleText is as in Link. An ImageBlock uses it as its Caption.
	TitleText []Inline
	Alt       []Inline
	// Asset is nil for a remote image, which is never fetched.
	Asset *Asset
	// PublicAsset, if not nil, replaces Asset in the players' edition.
	PublicAsset *Asset
	// InlineWithText is set if it shares a source line with words. Given no size, it
	// is then an icon, no taller than that line.
	InlineWithText bool
}

// NoteRef is a reference to a footnote.
type NoteRef struct{ Note *Note }

// Term marks an index entry: <dfn>Panic</dfn>, or <dfn title="Panic">panics</dfn>. Inlines may be empty, and are styled
// like the surrounding text.
type Term struct {
	Entry string
	// SortKey replaces Entry in the order of the index, and See names the entry that this one refers to. Both may be
	// "".
	SortKey, See string
	// TitleText is Entry again, with its positions and figures, if it was given as a title.
	TitleText []Inline
	Inlines   []Inline
}

// LineBreak is the end of a source line. Unless Hard, it reads as a space.
type LineBreak struct{ Hard bool }

func (*Text) inline()      {}
func (*Styled) inline()    {}
func (*Span) inline()      {}
func (*Code) inline()      {}
func (*Link) inline()      {}
func (*Image) inline()     {}
func (*NoteRef) inline()   {}
func (*Term) inline()      {}
func (*LineBreak) inline() {}
