// Package markdown converts a chapter to doc. Package preprocess removes its comments, package syntax parses it with
// goldmark, and this package converts the syntax tree.
package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown/preprocess"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
)

// Options holds the book's settings that affect a parse.
type Options struct {
	// Locale selects the quotation marks and the default titles of sidebars.
	Locale locale.Locale
	// HardBreaks makes every line end a line break, as in Obsidian.
	HardBreaks bool
}

// Result is a parsed chapter.
type Result struct {
	// Chapter has its Pos, its Title if the text has one, and the ID of each heading. It is empty if the text exceeds
	// a limit, and never nil.
	Chapter     *doc.Chapter
	Diagnostics diag.List
	// FileInputs is all that the parse has learned from other files. If it is empty, they cannot affect the result.
	FileInputs []string
}

// Parse parses src without the syntax of other tools, which needs a directory.
func Parse(src *source.Expanded, options Options) (*doc.Chapter, diag.List) {
	result := (&loader{Options: options}).parseChapter(src, "")
	return result.Chapter, result.Diagnostics
}

// ParseFile parses src, the chapter at path in files, with the syntax of the tools that it was written for.
func ParseFile(src *source.Expanded, path string, files *project.BookDirectory, options Options) Result {
	l := &loader{Options: options, directory: preprocess.NewDirectory(files, path), dialect: syntax.Dialect{
		IsTemplated: files.HasTemplates,
		IsVault:     files.Tool == project.Obsidian,
		IsSite:      files.Tool != "" && files.Tool != project.Obsidian,
	}}
	result := l.parseChapter(src, path)
	result.FileInputs = l.directory.Inputs
	return result
}

// loader parses a chapter and the notes that it embeds.
type loader struct {
	Options
	// directory is nil if other tools' syntax is disabled.
	directory *preprocess.Directory
	dialect   syntax.Dialect
}

// state is shared by the converters of one file.
type state struct {
	*loader
	*syntax.Input
	*syntax.Tree
	syntax.Dialect
	path string
	// isEmbedded is set if the result goes into another file, from which relative paths differ.
	isEmbedded bool

	blocks  blockConverter
	inlines inlineConverter
	html    htmlConverter
	text    textConverter

	chapter   *doc.Chapter
	anchors   anchorTable
	footnotes *footnoteTable
	secrets   secretTable
	// blocksByID maps the lower-case ^id of a block to it.
	blocksByID map[string]positionedBlock
}

func (l *loader) parseChapter(src *source.Expanded, path string) (result Result) {
	if len(src.Spans) == 0 {
		return Result{Chapter: &doc.Chapter{}}
	}
	defer func() {
		recovered := recover()
		if limitError, ok := recovered.(syntax.LimitError); ok {
			result = Result{Chapter: &doc.Chapter{}, Diagnostics: diag.List{limitError.Diagnostic}}
		} else if recovered != nil {
			panic(recovered)
		}
		result.Chapter.Pos = diag.Start(src.Spans[0].File.Name)
	}()
	s := l.load(src, path, l.dialect)
	s.convertFile()
	if s.chapter.Blocks = unwrapFirstHeading(s.chapter.Blocks); s.footnotes.isUsed {
		secret.RenumberNotes(s.chapter)
	}
	if len(s.secrets.ranges) > 0 || len(s.chapter.Notes) > 0 {
		secret.ExtendSections(s.chapter)
	}
	s.anchors.assignIDs(s.Input, s.chapter)
	spaceChapterPunctuation(l.Locale, s.chapter)
	return Result{Chapter: s.chapter, Diagnostics: s.Diagnostics}
}

// load preprocesses and parses src, the file at path.
func (l *loader) load(src *source.Expanded, path string, dialect syntax.Dialect) *state {
	if l.directory != nil {
		dialect.FindFile = func(name string) (string, bool) { return l.directory.FindByName(path, name) }
		dialect.IsLinkTarget = func(destination string) bool {
			_, found := l.directory.Locate(path, destination)
			_, isChapter := l.directory.Locate(path, destination+".md")
			return found || isChapter
		}
	}
	environment := preprocess.Environment{Directory: l.directory, FindSecretRanges: l.findSecrets}
	preprocessed, diagnostics := preprocess.Run(src, path, &dialect, environment)
	s := l.newState(&syntax.Input{Expanded: preprocessed, Diagnostics: diagnostics}, path, dialect)
	if s.Tree = syntax.Parse(s.Input, dialect); s.HasResolvedWikilink && !dialect.IsVault {
		dialect.IsVault = true
		return l.load(src, path, dialect)
	}
	return s
}

func (l *loader) newState(input *syntax.Input, path string, dialect syntax.Dialect) *state {
	s := &state{loader: l, Input: input, Dialect: dialect, path: path, chapter: &doc.Chapter{}}
	s.blocks.state, s.inlines.state, s.html.state, s.text.state = s, s, s, s
	s.footnotes, s.blocksByID = &footnoteTable{}, map[string]positionedBlock{}
	s.html.unknownElements = map[string][]*element{}
	s.anchors.tracksLeaves = strings.ContainsAny(input.Markdown, "{<")
	return s
}

// findSecrets returns the secret ranges of src, which has been preprocessed.
func (l *loader) findSecrets(src *source.Expanded, path string, dialect syntax.Dialect) []syntax.Segment {
	s := l.newState(&syntax.Input{Expanded: src}, path, dialect)
	s.Tree = syntax.Parse(s.Input, dialect)
	s.convertFile()
	return s.secrets.ranges
}

// convertFile converts the front matter, the blocks and the footnotes in use.
func (s *state) convertFile() {
	redirect := readFrontMatter(s)
	if s.chapter.Blocks = s.blocks.convertSiblings(s.Root.FirstChild()); len(s.chapter.Blocks) == 0 {
		s.chapter.Blocks = redirect
	}
	s.footnotes.convertDefinitions(s)
	s.secrets.finish(s)
}

// convertFragment converts src, inline Markdown that is not a range of the file, such as a YAML string.
func (s *state) convertFragment(src *source.Expanded) []doc.Inline {
	if len(src.Spans) == 0 {
		return nil
	}
	fragment := s.newState(&syntax.Input{Expanded: src}, s.path, s.Dialect)
	fragment.isEmbedded, fragment.footnotes = s.isEmbedded, s.footnotes
	fragment.Tree = syntax.ParseInline(fragment.Input, s.Dialect, s.Footnotes)
	var inlines []doc.Inline
	for paragraph := range fragment.Root.Children() {
		inlines = appendLine(inlines, fragment.inlines.convertTextRun(paragraph))
	}
	s.Diagnostics.Add(fragment.Diagnostics...)
	return inlines
}

// hasChild reports whether one of the children of parent is of type N.
func hasChild[N ast.Node](parent ast.Node) bool {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if _, ok := node.(N); ok {
			return true
		}
	}
	return false
}

// unwrapFirstHeading moves a chapter's first heading out of a Div that only centers it, as in many READMEs, so that
// the chapter still starts with its heading.
func unwrapFirstHeading(blocks []doc.Block) []doc.Block {
	if len(blocks) == 0 {
		return nil
	}
	div, ok := blocks[0].(*doc.Div)
	if !ok || !slices.Equal(div.Classes, []string{doc.ClassCenter}) || len(div.Blocks) == 0 ||
		!doc.IsHeading(div.Blocks[0]) {
		return blocks
	}
	heading := div.Blocks[0].(*doc.Heading)
	heading.AddClass(div.Classes...)
	if div.Blocks = div.Blocks[1:]; len(div.Blocks) == 0 {
		blocks = blocks[1:]
	}
	return slices.Concat([]doc.Block{heading}, blocks)
}
