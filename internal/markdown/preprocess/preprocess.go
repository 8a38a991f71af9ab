// Package preprocess runs the steps that other tools also run on text before they parse it as Markdown: template
// tags, includes and variables. It then removes every comment, so that no later stage can copy one.
package preprocess

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/diag"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// Environment is what preprocessing needs from the rest of a build.
type Environment struct {
	// Directory is nil if only HTML comments are to be removed.
	Directory *Directory
	// FindSecretRanges returns the ranges of src that are secret.
	FindSecretRanges func(src *source.Expanded, path string, dialect syntax.Dialect) []syntax.Segment
}

// file is a file being preprocessed. Each step reads Input and writes output, from left to right.
type file struct {
	*syntax.Input
	Environment
	dialect syntax.Dialect
	path    string
	// variables holds Liquid's variables, which are shared with included files.
	variables map[string]string

	output *source.Splice
	// copiedOffset is the offset in Input up to which output is complete.
	copiedOffset int
	// codeRanges and commentRanges are computed from Input on first use.
	codeRanges, commentRanges []syntax.Segment
	searches                  map[string]searchResult
}

// searchResult is a call of findNext: its offset argument and its result.
type searchResult struct{ from, result int }

// Run preprocesses src, the Markdown of the file at path. It sets dialect.IsHomebrewery if src is a brew.
func Run(src *source.Expanded, path string, dialect *syntax.Dialect, env Environment) (*source.Expanded, diag.List) {
	f := &file{Input: &syntax.Input{Expanded: src}, Environment: env, dialect: *dialect, path: path}
	f.run()
	if f.Expanded != src && f.getBodyStart() > 0 && metadata.FindFrontMatter(src.Markdown).End == 0 {
		// The project was loaded without this front matter, which may make the file a draft.
		f.Errorf(0, "this front matter follows a comment or a tag; move it to the start of the file")
	}
	if f.Directory != nil && !f.dialect.IsTemplated && isBrew(f) {
		f.dialect.IsHomebrewery, f.codeRanges = true, nil
		removeComments(f)
		f.runStep(expandBrewVariables)
	}
	*dialect = f.dialect
	return f.Expanded, f.Diagnostics
}

func (f *file) run() {
	if f.Directory != nil {
		reportMergeConflicts(f)
	}
	if f.Directory != nil && !f.dialect.IsTemplated {
		f.runStep(expandLiquid)
		f.runStep(expandShortcodes)
		f.runStep(expandMdBookHelpers)
		f.runStep(expandSnippets)
	}
	removeComments(f)
}

// runStep calls step, and makes its output the input. It reports whether step changed anything.
func (f *file) runStep(step func(*file)) bool {
	f.output, f.copiedOffset = &source.Splice{}, 0
	step(f)
	if f.copiedOffset == 0 {
		return false
	}
	f.replace(len(f.Markdown), len(f.Markdown), "")
	result := f.output.Expanded()
	if len(result.Spans) == 0 {
		result.Spans = f.Spans[:1] // An empty file still has a position.
	}
	f.Expanded, f.codeRanges, f.commentRanges, f.searches = result, nil, nil, nil
	return true
}

// replace copies the input up to start, and writes replacement instead of the input from start to stop.
func (f *file) replace(start, stop int, replacement string) {
	f.output.Copy(f.Expanded, f.copiedOffset, start)
	f.output.Insert(replacement, f.Expanded, start)
	f.copiedOffset = max(f.copiedOffset, stop)
}

// remove omits the input from start to stop, with its line if nothing else is on that.
func (f *file) remove(start, stop int) {
	if prefix, isAlone := f.checkAlone(start, stop); isAlone {
		_, following, _ := strings.Cut(f.Markdown[stop:], "\n")
		start, stop = start-len(prefix), len(f.Markdown)-len(following)
	}
	f.replace(start, stop, "")
}

// getLinePrefix returns the indent and blockquote markers before offset, and whether they start the line.
func (f *file) getLinePrefix(offset int) (prefix string, startsLine bool) {
	before := strings.TrimRight(f.Markdown[:offset], " \t>")
	return f.Markdown[len(before):offset], before == "" || strings.HasSuffix(before, "\n")
}

// checkAlone is getLinePrefix, for input from start to stop that must also end its line.
func (f *file) checkAlone(start, stop int) (prefix string, isAlone bool) {
	prefix, startsLine := f.getLinePrefix(start)
	after := strings.TrimLeft(f.Markdown[stop:], " \t")
	return prefix, startsLine && (after == "" || after[0] == '\n')
}

// findNext returns the offset of the first occurrence of substring at or after offset, or -1.
func (f *file) findNext(offset int, substring string) int {
	// Reusing the last search keeps many openers with one distant closer, or none, from taking quadratic time.
	if last, ok := f.searches[substring]; ok && last.from <= offset && (last.result < 0 || offset <= last.result) {
		return last.result
	}
	result := strings.Index(f.Markdown[offset:], substring)
	if result >= 0 {
		result += offset
	}
	if f.searches == nil {
		f.searches = map[string]searchResult{}
	}
	f.searches[substring] = searchResult{offset, result}
	return result
}

func (f *file) getBodyStart() int { return metadata.FindFrontMatter(f.Markdown).End }

// findRange returns the first of ranges, which are sorted, that contains offset.
func findRange(ranges []syntax.Segment, offset int) (syntax.Segment, bool) {
	if i := sort.Search(len(ranges), func(i int) bool { return ranges[i].Stop > offset }); i < len(ranges) {
		return ranges[i], ranges[i].Start <= offset
	}
	return syntax.Segment{}, false
}

// findCode returns the code block or code span at offset. It asks the parser, unless the input cannot contain code.
func (f *file) findCode(offset int) (syntax.Segment, bool) {
	if f.codeRanges == nil {
		f.codeRanges = []syntax.Segment{}
		if containsAny(f.Markdown, "`", "~~~", "    ", "\t") {
			tree := syntax.Parse(&syntax.Input{Expanded: f.Expanded}, f.dialect)
			f.codeRanges = append(f.codeRanges, syntax.FindCode(tree.Root, f.Markdown)...)
			slices.SortFunc(f.codeRanges, func(a, b syntax.Segment) int { return a.Start - b.Start })
		}
	}
	return findRange(f.codeRanges, offset)
}

func (f *file) isInCode(offset int) bool {
	_, found := f.findCode(offset)
	return found
}

// isLiteral reports whether the syntax of tool at offset is text: it is escaped, or in code where tool does not run.
func (f *file) isLiteral(offset int, tool project.Tool) bool {
	return isEscaped(f.Markdown, offset) || f.Directory.Tool != tool && f.isInCode(offset)
}

func isEscaped(markdown string, offset int) bool {
	return (offset-len(strings.TrimRight(markdown[:offset], `\`)))%2 == 1
}

// isInComment reports whether offset is in a comment, which a later step removes.
func (f *file) isInComment(offset int) bool {
	if f.commentRanges == nil {
		f.commentRanges = []syntax.Segment{}
		for comment := range findComments(f) {
			f.commentRanges = append(f.commentRanges, text.NewSegment(comment.start, comment.stop))
		}
	}
	_, found := findRange(f.commentRanges, offset)
	return found
}

// warnf adds a warning at offset, unless that is in a comment or the file already has the same warning.
func (f *file) warnf(offset int, format string, args ...any) {
	if !f.isInComment(offset) {
		f.WarnOncef(offset, format, args...)
	}
}

func containsAny(s string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(s, substring) })
}

func reportMergeConflicts(f *file) {
	const marker = "<<<<<<< "
	for offset := f.findNext(0, marker); offset >= 0; offset = f.findNext(offset+1, marker) {
		if (offset == 0 || f.Markdown[offset-1] == '\n') && !f.isInCode(offset) && !f.isInComment(offset) {
			f.Diagnostics.Add(source.NewConflictError(f.Pos(offset)))
		}
	}
}

// parseArguments parses the arguments of a shortcode or a Liquid tag. The first positional one has the key "".
func parseArguments(s string) map[string]string {
	arguments := map[string]string{}
	for s = strings.TrimSpace(s); s != ""; s = strings.TrimSpace(s) {
		key, rest := syntax.CutWhile(s, syntax.IsNameRune)
		rest, hasKey := strings.CutPrefix(rest, "=")
		if !hasKey {
			key, rest = "", s
		}
		var value string
		if strings.IndexAny(rest, "\"'`") == 0 {
			value, s, _ = strings.Cut(rest[1:], rest[:1])
		} else {
			value, s = syntax.CutWhile(rest, func(r rune) bool { return r > ' ' })
		}
		if _, exists := arguments[key]; !exists {
			arguments[key] = value
		}
	}
	return arguments
}
