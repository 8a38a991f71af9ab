// Package syntax extends goldmark with the syntax of books, and of the tools whose files Rulebook imports.
package syntax

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"rulebook/internal/doc"
	"rulebook/internal/source/metadata"
)

// Dialect selects the extensions to enable. Its zero value is the Markdown that a build writes.
type Dialect struct {
	// FindFile resolves the name in a wikilink to a path. If it is not nil, the extensions that are valid in any
	// directory are enabled: wikilinks, highlights, math, pandoc's tables and others.
	FindFile func(name string) (path string, found bool)
	// IsTemplated is set in a book with a book.toml, and IsSite in the directory of a static site generator.
	IsTemplated, IsSite    bool
	IsVault, IsHomebrewery bool
	// IsLinkTarget reports whether a link destination names a file. It may be nil.
	IsLinkTarget func(destination string) bool
}

// IsExtended reports whether the extensions that are valid in any directory are enabled.
func (d Dialect) IsExtended() bool { return d.FindFile != nil }

// Tree is the result of a parse.
type Tree struct {
	Root ast.Node
	// Footnotes maps normalized labels to their first definitions.
	Footnotes    map[string]*Footnote
	HeadingAttrs map[*ast.Heading]doc.Attrs
	Tasks        map[ast.Node]doc.Task
	// HasResolvedWikilink shows that the file is a note in a vault.
	HasResolvedWikilink bool
	// HasMarkdownInHTML is set if an end tag in a paragraph may close an element that contains the paragraph.
	HasMarkdownInHTML bool

	// letterMarkers holds the markers of lettered lists, by offset.
	letterMarkers map[int]letterMarker
}

// state is shared by the rules during one parse.
type state struct {
	*Input
	*Tree
	Dialect
	// buffer is what goldmark reads: a copy of the Markdown in which some bytes are overwritten.
	buffer         []byte
	isTrigger      [256]bool
	lineCursor     cursor
	openFences     int
	hasSecretFence bool
	// openMarkdownTags counts, by name, the open HTML elements that contain Markdown.
	openMarkdownTags map[string]int
	brewPage         brewPage
	// closers holds the pending inline containers, by the offset of the closing delimiter.
	closers map[int]closer
	// labelCounts counts the occurrences of each [label] in the Markdown. It is built on first use.
	labelCounts map[string]int
}

// Parse parses input, without its front matter. It panics with a LimitError if input exceeds a limit.
func Parse(input *Input, dialect Dialect) *Tree {
	input.checkLimit(strings.Count(input.Markdown, "\n"), maxLines, 0,
		"this chapter is over the limit of %d lines; split it")
	return parse(input, dialect, map[string]*Footnote{}, true)
}

// ParseInline parses input as the inline content of one block, which may refer to footnotes.
func ParseInline(input *Input, dialect Dialect, footnotes map[string]*Footnote) *Tree {
	return parse(input, dialect, footnotes, false)
}

// configuration determines the rules of a parser. Some rules run at every space or line, so they are enabled only if
// the input may need them.
type configuration struct {
	isExtended, isTemplated, isSite, isVault, isHomebrewery bool
	hasBlocks, hasURLs, hasPandocTables, hasEndTags         bool
}

// reusableParser is a goldmark parser, and the state that its rules point to.
type reusableParser struct {
	parser.Parser
	state state
}

// parserPools maps each configuration to a sync.Pool, since building a parser takes longer than parsing a short note.
var parserPools sync.Map

func parse(input *Input, d Dialect, footnotes map[string]*Footnote, hasBlocks bool) *Tree {
	config := configuration{
		d.IsExtended(), d.IsTemplated, d.IsSite, d.IsVault, d.IsHomebrewery,
		hasBlocks, mayContainURL(input.Markdown), mayContainPandocTable(input.Markdown),
		strings.Contains(input.Markdown, "</"),
	}
	value, _ := parserPools.LoadOrStore(config, &sync.Pool{})
	pool := value.(*sync.Pool)
	p, isReused := pool.Get().(*reusableParser)
	if !isReused {
		p = newParser(config)
	}
	tree := &Tree{Footnotes: footnotes, HeadingAttrs: map[*ast.Heading]doc.Attrs{}, Tasks: map[ast.Node]doc.Task{}}
	p.state = state{
		Input: input, Tree: tree, Dialect: d, buffer: []byte(input.Markdown), isTrigger: p.state.isTrigger,
		closers: map[int]closer{}, openMarkdownTags: map[string]int{},
	}
	if hasBlocks {
		frontMatterEnd := metadata.FindFrontMatter(input.Markdown).End
		copy(p.state.buffer, bytes.Repeat([]byte("\n"), frontMatterEnd))
		maskPrintedSpaces(&p.state)
		numberLetterMarkers(&p.state, frontMatterEnd)
	}
	tree.Root = p.Parse(p.state.buffer)
	pool.Put(p) // After a panic this is not reached, so a parser with open brackets is never reused.
	return tree
}

func newParser(config configuration) *reusableParser {
	p := &reusableParser{}
	inlineParsers := newInlineParsers(&p.state, config)
	for _, inlineParser := range inlineParsers {
		for _, trigger := range inlineParser.Trigger() {
			p.state.isTrigger[trigger] = true
		}
	}
	options := []parser.Option{parser.WithBlockParsers(prioritize(parser.NewParagraphParser())...)}
	if config.hasBlocks {
		options = newBlockOptions(&p.state, config)
	}
	if config.hasURLs {
		options = append(options, parser.WithExtensions(newLinkifyExtension()))
	}
	p.Parser = parser.New(append(options,
		parser.WithDefaultParsers(false), parser.WithInlineParsers(prioritize(inlineParsers...)...))...)
	return p
}

// prioritize gives values ascending priorities, all ahead of those of goldmark's extensions.
func prioritize[T any](values ...T) []util.PrioritizedValue[T] {
	prioritized := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		prioritized[i] = util.Prioritized(value, i)
	}
	return prioritized
}

func newBlockOptions(s *state, config configuration) []parser.Option {
	var parsers []parser.BlockParser
	add := func(isEnabled bool, rules ...blockRule) {
		for _, rule := range rules {
			if rule.state = s; isEnabled {
				parsers = append(parsers, &rule)
			}
		}
	}
	add(config.isHomebrewery, blockRule{triggers: `{}:\_`, open: openBrewMarker, acceptsIndent: true})
	add(config.isExtended,
		blockRule{triggers: "<", open: openMarkdownTag, resume: resumeMarkdownTag, acceptsIndent: config.isHomebrewery},
		blockRule{triggers: "!", open: openEmbed},
		blockRule{triggers: "^", open: openBlockID},
		blockRule{triggers: "$", open: openMathBlock, resume: resumeMathBlock},
		blockRule{triggers: "`~", open: openFencedCallout, resume: resumeFencedCallout})
	// A table's first line may start with any character, and rules with triggers precede those without.
	add(config.isExtended && config.hasPandocTables,
		blockRule{triggers: "-+#", open: openPandocTable, resume: resumePandocTable, acceptsIndent: true},
		blockRule{open: openPandocTable, resume: resumePandocTable, acceptsIndent: true})
	add(config.isHomebrewery || config.isExtended && config.hasEndTags, blockRule{open: openAfterEndTag})
	add(true,
		blockRule{triggers: `:{\`, open: openMarker},
		blockRule{triggers: "!?=", open: openAdmonition, resume: resumeIndented},
		blockRule{triggers: "[", open: openFootnote, resume: resumeIndented})
	parsers = append(parsers,
		headingParser{parser.NewSetextHeadingParser(), s},
		guardedParser{parser.NewThematicBreakParser(), s, isBlankToFill},
		guardedParser{parser.NewListParser(), s, isPrintedNumberInSentence},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		headingParser{parser.NewATXHeadingParser(), s},
		parser.NewFencedCodeBlockParser(),
		guardedParser{parser.NewBlockquoteParser(), s, isComparison},
		htmlBlockParser{parser.NewHTMLBlockParser(), s},
		parser.NewParagraphParser())
	return []parser.Option{
		parser.WithBlockParsers(prioritize(parsers...)...),
		parser.WithExtensions(extension.NewDefinitionListParser()),
		parser.WithParagraphTransformers(prioritize[parser.ParagraphTransformer](
			paragraphRule{s, removeMetadataLines}, paragraphRule{s, splitAlertTitle},
			linkDefinitionTransformer{s}, paragraphRule{s, splitTable},
			paragraphRule{s, transformBrewParagraph},
		)...),
	}
}

func newInlineParsers(s *state, config configuration) (parsers []parser.InlineParser) {
	add := func(isEnabled bool, triggers string, parse func(*cursor) ast.Node) {
		if isEnabled {
			parsers = append(parsers, &inlineRule{triggers, parse, cursor{state: s}})
		}
	}
	if config.isExtended {
		parsers = append(parsers, &closerRule{inlineRule{`]})`, closeContainer, cursor{state: s}}})
	}
	add(true, "[", parseTask)
	add(config.isExtended, "![", parseWikilink)
	add(config.isExtended, "^", parseCaret)
	add(config.isExtended, "~", parseSubscript)
	add(config.isExtended, `$\`, parseMath)
	add(config.isExtended, "=", parseHighlight)
	add(config.isVault, "[(:", parseDataviewField)
	add(config.isVault && !config.isTemplated, "#", parseTag)
	add(config.isHomebrewery, "{}", parseBrewSpan)
	add(config.isHomebrewery, ":", parseBrewColon)
	add(config.isSite || config.isHomebrewery, ":", parseIcon)
	add(true, "![", parseFootnoteReference)
	add(true, "*_~", parseEmphasis)
	add(true, "{", parseAttributeList)
	return append(parsers, parser.NewCodeSpanParser(), newLinkParser(s), parser.NewAutoLinkParser(),
		parser.NewRawHTMLParser())
}

// FindCode returns the ranges of code blocks and code spans under root, in order. A fenced block whose content is
// converted to prose is not code.
func FindCode(root ast.Node, markdown string) (ranges []Segment) {
	for node := range root.Children() {
		var lines []Segment
		switch n := node.(type) {
		case *ast.CodeBlock:
			if info := n.Info.Index(); !isProseFence(markdown[info.Start:info.Stop]) {
				lines = n.Value.Segments()
			}
		case *ast.CodeSpan:
			lines = GetSegments(n.Value)
		}
		if len(lines) > 0 {
			ranges = append(ranges, text.NewSegment(lines[0].Start, lines[len(lines)-1].Stop))
		}
		ranges = append(ranges, FindCode(node, markdown)...)
	}
	return ranges
}

func isProseFence(info string) bool { return strings.HasPrefix(info, "statblock") || info == "{=html}" }
