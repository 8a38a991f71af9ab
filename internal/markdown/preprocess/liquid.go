package preprocess

import (
	"path"
	"slices"
	"strings"

	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// liquidBlock is an open block tag.
type liquidBlock struct {
	name, argument string
	// isActive is set while the content is published. isDecided is set if no later branch can be.
	isActive, isDecided bool
	// outerOutput is the output that a capture has replaced.
	outerOutput *source.Splice
}

// liquidInterpreter runs the part of Jekyll's Liquid that depends only on the page. It omits a block whose condition
// it cannot evaluate, since Jekyll might not publish that.
type liquidInterpreter struct {
	*file
	blocks []liquidBlock
}

func expandLiquid(f *file) {
	if !containsAny(f.Markdown, "{%", "{{") || f.Directory.Tool != project.Jekyll &&
		!containsAny(f.Markdown, "{% ", "{%-", "{{ site.", "{{site.", "{{ page.", "relative_url") {
		return
	}
	if f.variables == nil {
		f.variables = map[string]string{"site.baseurl": "", "site.url": ""}
		frontMatter, _ := metadata.ParseFrontMatter(f.Markdown) // The parser reports any error.
		addVariables(f.variables, "page", frontMatter.Root)
	}
	l := &liquidInterpreter{file: f, blocks: []liquidBlock{{isActive: true}}}
	for start := f.findNext(f.getBodyStart(), "{"); start >= 0; start = f.findNext(max(start+1, f.copiedOffset), "{") {
		rest, closer := f.Markdown[start+1:], "%}"
		if strings.HasPrefix(rest, "{") && strings.IndexAny(rest[1:], "<%#") != 0 {
			closer = "}}"
		} else if !strings.HasPrefix(rest, "%") || strings.HasSuffix(f.Markdown[:start], "{") {
			continue
		}
		content, _, isClosed := strings.Cut(rest[1:], closer)
		if !isClosed {
			break
		}
		// Jekyll ignores Markdown's escapes and code, and so must the end of a block that hides text.
		if l.isActive() && f.Directory.Tool != project.Jekyll && f.isLiteral(start, project.Jekyll) {
			continue
		}
		if !l.isActive() {
			f.copiedOffset = start
		}
		stop := start + len(content) + len("{%%}")
		if content = strings.TrimSpace(strings.Trim(content, "-")); closer == "%}" {
			l.runTag(start, stop, content)
		} else if l.isActive() {
			l.printValue(start, stop, content)
		}
	}
	if len(l.blocks) > 1 && !l.isActive() {
		f.Warnf(f.copiedOffset, "{%% %s %%} is never closed, so all that follows it is left out", l.blocks[1].name)
		f.copiedOffset = len(f.Markdown)
	}
	for len(l.blocks) > 1 {
		l.closeBlock(len(f.Markdown))
	}
}

// addVariables adds the scalars under node to variables, by their dotted paths from prefix.
func addVariables(variables map[string]string, prefix string, node *metadata.Node) {
	for _, entry := range node.Entries() {
		if entry.Kind == metadata.Scalar {
			variables[prefix+"."+entry.Key] = RemoveComments(entry.Text)
		}
		addVariables(variables, prefix+"."+entry.Key, entry)
	}
}

func (l *liquidInterpreter) isActive() bool { return l.blocks[len(l.blocks)-1].isActive }

func (l *liquidInterpreter) printValue(start, stop int, expression string) {
	if value, ok := evaluateLiquid(expression, l.variables); ok {
		l.CountExpansion(len(value), start)
		l.replace(start, stop, value)
	} else if !l.isInCode(start) {
		l.warnf(start, "only Jekyll can evaluate {{ %s }}, so it is left out", expression)
		l.remove(start, stop)
	}
}

func (l *liquidInterpreter) runTag(start, stop int, content string) {
	name, argument := syntax.CutWhile(content, syntax.IsNameRune)
	argument = strings.TrimSpace(argument)
	block := &l.blocks[len(l.blocks)-1]
	switch {
	case name == "raw":
		l.skipRaw(start, stop)
		return
	case block.name == "comment" && name != "comment" && name != "endcomment":
	case slices.Contains([]string{"if", "unless", "case", "for", "tablerow", "capture", "comment"}, name):
		l.remove(start, stop)
		l.openBlock(start, liquidBlock{name: name, argument: argument, isDecided: !block.isActive})
	case name == "else", name == "elsif", name == "when":
		l.remove(start, stop)
		l.selectBranch(start, block, name, argument)
	case name == "end"+block.name && len(l.blocks) > 1:
		l.remove(start, stop)
		l.closeBlock(start)
	case !block.isActive, strings.HasPrefix(content, "#"), strings.HasPrefix(name, "end"):
	case name == "assign":
		variable, expression, _ := strings.Cut(argument, "=")
		value, ok := evaluateLiquid(expression, l.variables)
		l.CountExpansion(len(value), start)
		if variable = strings.TrimSpace(variable); ok {
			l.variables[variable] = value
		} else {
			delete(l.variables, variable)
		}
	case name == "link", name == "post_url":
		l.replace(start, stop, "/"+strings.TrimPrefix(strings.Trim(argument, `"'`), "/"))
	case (name == "include" || name == "include_relative") && containsAny(argument+" ", ".md ", ".markdown "):
		l.includeFile(start, stop, name == "include_relative", parseArguments(argument))
	default:
		l.warnf(start, "only Jekyll can run {%% %s %%}, so it is left out, but for any text that it encloses", name)
	}
	if l.copiedOffset < stop {
		l.remove(start, stop)
	}
}

// skipRaw copies the text after the raw tag from start to stop, up to its end tag.
func (l *liquidInterpreter) skipRaw(start, stop int) {
	l.remove(start, stop)
	endStart, endStop := len(l.Markdown), len(l.Markdown)
	for offset := l.findNext(stop, "{%"); offset >= 0; offset = l.findNext(offset+1, "{%") {
		if content, _, ok := strings.Cut(l.Markdown[offset+len("{%"):], "%}"); ok &&
			strings.Trim(content, " -") == "endraw" {
			endStart, endStop = offset, offset+len(content)+len("{%%}")
			break
		}
	}
	if !l.isActive() {
		l.copiedOffset = endStart
	}
	l.remove(endStart, endStop)
}

func (l *liquidInterpreter) includeFile(start, stop int, isRelative bool, arguments map[string]string) {
	directory := "_includes"
	if isRelative {
		directory = path.Dir(l.path)
	}
	for key, value := range arguments {
		if variable, isVariable := l.variables[value]; isVariable {
			value = variable
		}
		l.variables["include."+key] = value
	}
	includeFile(l.file, start, stop, path.Join(directory, arguments[""]), nil)
	for key := range arguments {
		delete(l.variables, "include."+key)
	}
}

func (l *liquidInterpreter) openBlock(offset int, block liquidBlock) {
	switch {
	case block.isDecided, block.name == "case", block.name == "comment":
	case block.name == "capture":
		block.isActive, block.outerOutput, l.output = true, l.output, &source.Splice{}
	default:
		l.selectBranch(offset, &block, block.name, block.argument)
	}
	l.blocks = append(l.blocks, block)
}

// selectBranch evaluates the tag name at offset, which starts a branch of block.
func (l *liquidInterpreter) selectBranch(offset int, block *liquidBlock, name, condition string) {
	if block.name == "" {
		return
	}
	if name == "when" {
		condition = block.argument + " == " + strings.NewReplacer(
			",", " or "+block.argument+" == ", " or ", " or "+block.argument+" == ").Replace(condition)
	}
	isTrue, isKnown := true, name == "else"
	if name != "else" && name != "for" && name != "tablerow" {
		isTrue, isKnown = evaluateCondition(condition, l.variables)
	}
	if !isKnown && !block.isDecided {
		l.warnf(offset, "only Jekyll can evaluate {%% %s %s %%}, so the text that it encloses is left out", name,
			condition)
	}
	block.isActive = !block.isDecided && isKnown && isTrue != (name == "unless")
	block.isDecided = block.isDecided || block.isActive || !isKnown
}

// closeBlock closes the innermost block, whose content ends at offset.
func (l *liquidInterpreter) closeBlock(offset int) {
	block := l.blocks[len(l.blocks)-1]
	if l.blocks = l.blocks[:len(l.blocks)-1]; block.outerOutput != nil {
		l.replace(offset, offset, "")
		l.variables[block.argument], l.output = l.output.Expanded().Markdown, block.outerOutput
	}
}
