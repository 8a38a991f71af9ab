package syntax

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// cursor is the position at which goldmark calls a rule.
type cursor struct {
	*state
	// parent is the node being parsed. When a block is resumed, it is that block.
	parent  ast.Node
	reader  text.Reader
	context parser.Context
	// rest is the line from offset on, without its newline. For a block rule it is also trimmed.
	offset int
	rest   string
}

// getLineCursor returns the cursor for a block rule, which is valid until the next call.
func getLineCursor(s *state, parent ast.Node, reader text.Reader, context parser.Context) *cursor {
	_, line := reader.Position()
	line = s.Trim(text.NewSegment(min(line.Start, line.Stop), line.Stop))
	s.lineCursor = cursor{s, parent, reader, context, line.Start, s.GetText(line)}
	return &s.lineCursor
}

// getRestSegment returns the range of rest.
func (c *cursor) getRestSegment() Segment { return text.NewSegment(c.offset, c.offset+len(c.rest)) }

// peekAhead returns at most maxLookahead bytes of rest.
func (c *cursor) peekAhead() string { return c.rest[:min(len(c.rest), maxLookahead)] }

// peekFollowingLines returns the Markdown after the current line.
func (c *cursor) peekFollowingLines() string {
	_, following, _ := strings.Cut(c.Markdown[c.offset+len(c.rest):], "\n")
	return following
}

// interruptsParagraph reports whether the previous line belongs to a paragraph.
func (c *cursor) interruptsParagraph() bool { return ast.IsParagraph(c.context.LastOpenedBlock().Node) }

// consume advances the reader by length bytes and returns node.
func (c *cursor) consume(length int, node ast.Node) ast.Node {
	c.reader.Advance(length)
	return node
}

// replace consumes length bytes, which print as replacement.
func (c *cursor) replace(length int, replacement string, directive *Directive) ast.Node {
	return c.consume(length, initNode(&Replacement{Text: replacement, Directive: directive}, c.offset))
}

// consumeLine returns node as a block that has no children on this line.
func (c *cursor) consumeLine(node ast.Node) (ast.Node, parser.State) {
	c.reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// blockRule adapts functions to parser.BlockParser. If resume is nil, the block has one line.
type blockRule struct {
	*state
	triggers      string
	acceptsIndent bool
	open          func(*cursor) (ast.Node, parser.State)
	resume        func(*cursor) parser.State
}

func (r *blockRule) Trigger() []byte                           { return append([]byte(nil), r.triggers...) }
func (*blockRule) CanInterruptParagraph() bool                 { return true }
func (r *blockRule) CanAcceptIndentedLine() bool               { return r.acceptsIndent }
func (*blockRule) Close(ast.Node, text.Reader, parser.Context) {}

func (r *blockRule) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	c := getLineCursor(r.state, parent, reader, context)
	if _, isList := parent.(*ast.List); isList || c.rest == "" {
		return nil, parser.NoChildren
	}
	return c.countBlock(r.open(c))
}

func (r *blockRule) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	if r.resume == nil {
		return parser.Close
	}
	return r.resume(getLineCursor(r.state, node, reader, context))
}

// countBlock enforces the limits on a block that has been opened, and returns its arguments.
func (c *cursor) countBlock(node ast.Node, blockState parser.State) (ast.Node, parser.State) {
	if node != nil {
		c.CountToken(c.offset)
		c.CheckDepth(len(c.context.OpenedBlocks()), c.offset)
	}
	return node, blockState
}

// guardedParser is one of goldmark's block parsers, disabled on the lines for which isText is true.
type guardedParser struct {
	parser.BlockParser
	state  *state
	isText func(*cursor) bool
}

func (p guardedParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	c := getLineCursor(p.state, parent, reader, context)
	if p.isText(c) {
		return nil, parser.NoChildren
	}
	return c.countBlock(p.BlockParser.Open(parent, reader, context))
}

// paragraphRule adapts a function to parser.ParagraphTransformer.
type paragraphRule struct {
	state     *state
	transform func(*state, *ast.Paragraph)
}

func (r paragraphRule) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	r.transform(r.state, paragraph)
}

// setLines replaces the source of paragraph, and removes it from the tree if lines is empty.
func setLines(paragraph *ast.Paragraph, lines []Segment) {
	paragraph.SetSource(lines)
	if len(lines) == 0 {
		paragraph.Parent().RemoveChild(paragraph)
	}
}

// newParagraph returns a paragraph of lines, which must not be empty.
func newParagraph(s *state, lines ...Segment) *ast.Paragraph {
	paragraph := ast.NewParagraph()
	paragraph.SetSource(append(slices.Clone(lines[:len(lines)-1]), s.Trim(lines[len(lines)-1])))
	return paragraph
}

// inlineRule adapts a function to parser.InlineParser.
type inlineRule struct {
	triggers string
	parse    func(*cursor) ast.Node
	cursor   cursor
}

func (r *inlineRule) Trigger() []byte { return []byte(r.triggers) }

func (r *inlineRule) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	c := &r.cursor
	_, line := reader.Position()
	c.parent, c.reader, c.context = parent, reader, context
	c.offset, c.rest = line.Start, strings.TrimSuffix(c.GetText(line), "\n")
	return r.parse(c)
}

// closer is the closing delimiter of an inline container, which its opening rule found by lookahead.
type closer struct {
	// container is nil if the delimiters are only removed.
	container ast.Node
	length    int
	// bottom is the last emphasis delimiter before the container.
	bottom *parser.Delimiter
}

// openContainer consumes rest[:start], and makes the inlines up to rest[stop] the children of container, which may be
// nil. The closing delimiter has closerLength bytes.
func (c *cursor) openContainer(container ast.Node, start, stop, closerLength int) ast.Node {
	c.CountToken(c.offset)
	c.closers[c.offset+stop] = closer{container, closerLength, c.context.LastDelimiter()}
	if container == nil {
		container = parser.Nil
	}
	return c.consume(start, container)
}

func closeContainer(c *cursor) ast.Node {
	pending, found := c.closers[c.offset]
	if !found {
		return nil
	}
	delete(c.closers, c.offset)
	if pending.container != nil {
		parser.ProcessDelimiters(pending.bottom, c.context)
		moveSiblings(pending.container, pending.container)
	}
	return c.consume(pending.length, parser.Nil)
}

// moveSiblings moves the siblings after node into container.
func moveSiblings(node, container ast.Node) {
	for node.NextSibling() != nil {
		container.AppendChild(node.NextSibling())
	}
}

type closerRule struct{ inlineRule }

// CloseBlock extends to the end of the block each container whose closer was inside code or a URL, so that no part
// of a secret span is published.
func (r *closerRule) CloseBlock(ast.Node, text.Reader, parser.Context) {
	closers := r.cursor.closers
	if len(closers) == 0 {
		return
	}
	for _, offset := range slices.Sorted(maps.Keys(closers)) {
		if container := closers[offset].container; container != nil {
			moveSiblings(container, container)
		}
	}
	clear(closers)
}

// CutWhile splits s after its longest prefix of runes that satisfy matches.
func CutWhile(s string, matches func(rune) bool) (prefix, rest string) {
	rest = strings.TrimLeftFunc(s, matches)
	return s[:len(s)-len(rest)], rest
}

// countLeading returns the length of the longest prefix of s that consists of bytes in cutset.
func countLeading(s, cutset string) int { return len(s) - len(strings.TrimLeft(s, cutset)) }

func getFirstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func getLastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// IsNameRune reports whether r is valid in a class name or an attribute key.
func IsNameRune(r rune) bool { return isAlphanumeric(r) || r == '-' || r == '_' }

// isName reports whether s is not empty and consists of name runes.
func isName(s string) bool { return s != "" && strings.TrimLeftFunc(s, IsNameRune) == "" }
