package markdown

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
)

const (
	mathWarning      = "math is not typeset, so its TeX is printed as it is written"
	brewStyleWarning = "Homebrewery's styles are for its own pages, so they are left out; " +
		"a book takes its look from book.toml"
)

// pluginLanguages are the languages of the code blocks that Obsidian's plugins replace with their results.
var pluginLanguages = strings.Fields(`query base tasks leaflet encounter encounter-table button meta-bind
	meta-bind-button meta-bind-embed calendarium fantasy-calendar timeline chart ccard folder-overview toc
	table-of-contents custom-frames zoommap compressed-json`)

func getInfo(node *ast.CodeBlock) syntax.Segment {
	return text.NewSegment(node.Info.Index().Start, node.Info.Index().Stop)
}

// convertCodeBlock converts node with its attributes, which follow the language or, as in pandoc, contain it.
func convertCodeBlock(s *state, node *ast.CodeBlock) []doc.Block {
	info, lines := getInfo(node), node.Value.Segments()
	language, _ := syntax.CutWhile(s.GetText(info), func(r rune) bool { return !unicode.IsSpace(r) })
	language = syntax.Unescape(language)
	var attrs doc.Attrs
	if start := strings.Index(s.GetText(info), "{"); start >= 0 {
		attrs, _ = s.ParseAttributes(info.WithStart(info.Start + start))
		s.anchors.addID(attrs.ID, info.Start)
		if start == 0 && len(attrs.Classes) > 0 {
			language, attrs.Classes = attrs.Classes[0], attrs.Classes[1:]
		}
	}
	if syntax.IsSecretName(language) {
		attrs.AddClass(doc.ClassSecret)
		language = ""
	}
	if s.IsExtended() && node.CodeBlockKind == ast.CodeBlockKindFenced && omitToolBlock(s, node, language) {
		return nil
	}
	if s.IsExtended() && language == "statblock" {
		if statBlock := convertStatBlock(s, node); statBlock != nil {
			return applyAttrs(s, attrs, []doc.Block{statBlock}, false)
		}
	}
	if s.IsSite && s.directory.Tool == project.MdBook {
		lines = removeHiddenLines(s, lines, s.GetText(info))
	}
	block := &doc.CodeBlock{Lang: language}
	for _, line := range lines {
		if line.Padding > 0 {
			block.Parts = append(block.Parts,
				&doc.Text{Value: strings.Repeat(" ", line.Padding), Pos: s.Pos(line.Start)})
		}
		block.Parts = s.text.appendCode(block.Parts, line, verbatim)
	}
	return applyAttrs(s, attrs, []doc.Block{terminateLine(block)}, false)
}

// removeHiddenLines returns lines without those that mdBook hides in a code block with the info string info.
func removeHiddenLines(s *state, lines []syntax.Segment, info string) []syntax.Segment {
	options := strings.FieldsFunc(info, func(r rune) bool { return r == ',' || r == ' ' })
	if len(options) == 0 {
		return lines
	}
	prefix := s.directory.ReadSettings("book.toml").Get("output", "html", "code", "hidelines", options[0]).String()
	for _, option := range options {
		if value, ok := strings.CutPrefix(option, "hidelines="); ok {
			prefix = value
		}
	}
	return slices.DeleteFunc(slices.Clone(lines), func(segment syntax.Segment) bool {
		line := strings.TrimSpace(s.GetText(segment))
		return options[0] == "rust" && strings.HasPrefix(line+" ", "# ") ||
			prefix != "" && strings.HasPrefix(line, prefix)
	})
}

// omitToolBlock reports whether node holds input for another tool, which readers must not see, and warns if so.
func omitToolBlock(s *state, node *ast.CodeBlock, language string) bool {
	content := func() string { return joinLines(s, node.Value.Segments()).text }

	switch {
	case language == "mermaid", language == "plantuml":
		s.Warnf(node.Pos(), "a %s diagram cannot be drawn, so it is left out; export it as an SVG image", language)
	case strings.HasPrefix(language, "dataview"), s.IsVault && slices.Contains(pluginLanguages, language):
		s.WarnOncef(node.Pos(), "only Obsidian can run this %s block, so it is left out", language)
	case strings.HasPrefix(language, "{="):
		s.WarnOncef(node.Pos(), "this block is only for %s, so it is left out", strings.Trim(language, "{=}"))
	case !s.IsHomebrewery:
		return false
	case language == "metadata" && node.Pos() == 0:
		_, title, _ := strings.Cut("\n"+content(), "\ntitle: ")
		title, _, _ = strings.Cut(title, "\n")
		setTitle(s, strings.Trim(title, `"'`))
	case language == "css" && isBrewPreamble(s.Markdown[:node.Pos()]):
		s.WarnOncef(node.Pos(), brewStyleWarning)
	default: // In a legacy brew, an empty block ends a column.
		return language == "" && strings.TrimSpace(content()) == ""
	}
	return true
}

// isBrewPreamble reports whether markdown is blank, or only the metadata block of a brew.
func isBrewPreamble(markdown string) bool {
	markdown = strings.TrimSpace(markdown)
	return markdown == "" || strings.HasPrefix(markdown, "```metadata") && strings.Count(markdown, "```") == 2
}

// terminateLine adds a final newline to block if it has none.
func terminateLine(block *doc.CodeBlock) *doc.CodeBlock {
	if last := len(block.Parts) - 1; last >= 0 && !strings.HasSuffix(block.Parts[last].Value, "\n") {
		block.Parts = append(block.Parts, &doc.Text{Value: "\n", Pos: block.Parts[last].Pos})
	}
	return block
}

func convertMathBlock(s *state, node *syntax.MathBlock) *doc.CodeBlock {
	s.WarnOncef(node.Pos(), mathWarning)
	block := &doc.CodeBlock{Lang: "math"}
	for _, line := range node.Lines {
		block.Parts = s.text.appendCode(block.Parts, line, verbatim)
		terminateLine(block)
	}
	return block
}

// convertCodeSpan returns code, or the value of a field of one of Obsidian's plugins.
func convertCodeSpan(s *state, node *ast.CodeSpan) []doc.Inline {
	lines := syntax.GetSegments(node.Value)
	content := joinLines(s, lines).text
	if s.IsExtended() && len(lines) == 1 {
		if inlines, isField := convertPluginField(s, lines[0]); isField {
			return inlines
		}
	}
	content = strings.ReplaceAll(content, "\n", " ")
	if strings.Trim(content, " ") != "" && strings.HasPrefix(content, " ") && strings.HasSuffix(content, " ") {
		lines = slices.Clone(lines)
		lines[0].Start++
		lines[len(lines)-1].Stop--
	}
	return []doc.Inline{newCode(s, lines...)}
}

func newCode(s *state, lines ...syntax.Segment) *doc.Code {
	code, mode := &doc.Code{}, verbatim
	if s.inlines.isInCell {
		mode = decodePipes
	}
	for _, line := range lines {
		code.Parts = s.text.appendCode(code.Parts, line, mode)
	}
	for _, part := range code.Parts {
		part.Value = strings.ReplaceAll(part.Value, "\n", " ")
	}
	return code
}

// convertPluginField converts the content of a code span that is Dice Roller's `dice: 2d6`, or Dataview's
// `= this.level`. It omits the fields of Dataview and Meta Bind that it cannot evaluate.
func convertPluginField(s *state, segment syntax.Segment) (inlines []doc.Inline, isField bool) {
	content := s.GetText(segment)
	command, roll, hasColon := strings.Cut(content, ":")
	if hasColon && slices.Contains([]string{"dice", "dice-mod", "dice+", "dice-"}, command) {
		start := segment.Stop - len(roll)
		roll, _, _ = strings.Cut(roll, "|")
		return s.convertFragment(copyRange(s.Expanded, start, start+len(strings.TrimSuffix(roll, `\`)))), true
	}
	if !s.IsVault {
		return nil, false
	}
	expression, isQuery := strings.CutPrefix(strings.TrimPrefix(content, "$"), "=")
	if key, isOwn := strings.CutPrefix(strings.TrimSpace(expression), "this."); isQuery && isOwn {
		value := readValue(s.inlines.frontMatter.Get(strings.Split(key, ".")...).Strings()...)
		if key == "file.name" {
			value = source.Mask(strings.TrimSuffix(path.Base(s.path), path.Ext(s.path)))
		}
		var fragment source.Splice
		if value != "" {
			fragment.Insert(value, s.Expanded, segment.Start)
			return s.convertFragment(fragment.Expanded()), true
		}
	}
	name, _, _ := strings.Cut(content, "[")
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(expression, " "))
	isDataview := isQuery && (content[0] == '$' || unicode.IsLower(first) || first == '[')
	isMetaBind := name != content && slices.Contains([]string{"INPUT", "VIEW", "BUTTON"}, name)
	if isField = isDataview || isMetaBind || hasColon && command == "encounter"; isField {
		s.WarnOncef(segment.Start-1, "only Obsidian can evaluate this field, so it is left out")
	}
	return nil, isField
}

func copyRange(src *source.Expanded, start, stop int) *source.Expanded {
	var splice source.Splice
	splice.Copy(src, start, stop)
	return splice.Expanded()
}
