package preprocess

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// lineFilter is called for each line of an included file, in order, and reports whether the line is selected.
type lineFilter func(number int, line string) bool

// includeFile replaces the directive from start to stop with the lines of the file at includedPath that filter selects,
// or
// with its whole body if filter is nil.
func includeFile(f *file, start, stop int, includedPath string, filter lineFilter) {
	if f.isInComment(start) {
		return
	}
	diagnostics, ok := f.Directory.Include(includedPath, f.Pos(start), func(included *source.File) {
		nested := &file{Environment: f.Environment, dialect: f.dialect, path: includedPath, variables: f.variables}
		nested.Input = &syntax.Input{Expanded: source.NewVerbatim(included)}
		var secrets []syntax.Segment
		isCode := f.isInCode(start)
		if extension := path.Ext(includedPath); !isCode || extension == ".md" || extension == ".markdown" {
			// The whole file is preprocessed, since a comment or a secret may start above the selected lines.
			nested.run()
			secrets = f.FindSecretRanges(nested.Expanded, includedPath, f.dialect)
		}
		f.Diagnostics.Add(nested.Diagnostics...)
		parts := selectOrigins(nested.Input, included, selectLines(included, filter))
		isSecretFile := len(secrets) > 0 && secrets[0].Start < nested.getBodyStart()
		for _, part := range parts {
			// A secret's mark must be in the selected lines, and has no effect in code, which indented lines may
			// become.
			mayBeCode := isCode || strings.IndexAny(nested.GetText(part), " \t") == 0
			isExposed := func(secret syntax.Segment) bool {
				return part.Start < secret.Stop && (secret.Start < part.Start || mayBeCode && secret.Start < part.Stop)
			}
			if (isCode || !isSecretFile) && slices.ContainsFunc(secrets, isExposed) {
				f.Errorf(start, "this includes secret lines of %s in a way that would publish them; "+
					"include the whole secret, outside code", includedPath)
				return
			}
		}
		writeIncluded(f, start, stop, nested.Expanded, parts, isSecretFile)
	})
	f.Diagnostics.Add(diagnostics...)
	if !ok && len(diagnostics) == 0 {
		f.WarnOncef(start, "%s includes itself or exceeds a limit on includes, so it is left out", includedPath)
	}
	if f.copiedOffset < stop {
		f.remove(start, stop)
	}
}

// selectLines returns the ranges of included that filter selects, without the front matter.
func selectLines(included *source.File, filter lineFilter) (ranges []syntax.Segment) {
	bodyStart, offset, number := metadata.FindFrontMatter(included.Text).End, 0, 0
	for line := range strings.Lines(included.Text) {
		offset, number = offset+len(line), number+1
		if filter == nil || filter(number, line) {
			ranges = appendRange(ranges, max(offset-len(line), bodyStart), offset)
		}
	}
	return ranges
}

// appendRange appends the range from start to stop, unless it is empty, and merges it with an adjacent one.
func appendRange(ranges []syntax.Segment, start, stop int) []syntax.Segment {
	if last := len(ranges) - 1; start < stop && last >= 0 && ranges[last].Stop == start {
		ranges[last].Stop = stop
	} else if start < stop {
		ranges = append(ranges, text.NewSegment(start, stop))
	}
	return ranges
}

// selectOrigins returns the ranges of input that came from the given ranges of origin, without outer blank lines.
func selectOrigins(input *syntax.Input, origin *source.File, ranges []syntax.Segment) (parts []syntax.Segment) {
	originOffset := 0
	for i, span := range input.Spans {
		if span.File == origin {
			originOffset = span.Offset
		}
		if span.File != origin || span.Printed { // This text replaces a directive at originOffset.
			if _, isSelected := findRange(ranges, originOffset); isSelected {
				parts = appendRange(parts, span.Start, input.GetSpanEnd(i))
			}
			continue
		}
		shift := span.Start - span.Offset
		for _, selected := range ranges {
			parts = appendRange(parts, max(selected.Start+shift, span.Start),
				min(selected.Stop+shift, input.GetSpanEnd(i)))
		}
		originOffset = input.GetSpanEnd(i) - shift
	}
	if last := len(parts) - 1; last >= 0 {
		parts[0].Start = parts[0].Stop - len(strings.TrimLeft(input.GetText(parts[0]), "\n"))
		parts[last].Stop = parts[last].Start + len(strings.TrimRight(input.GetText(parts[last]), " \t\n"))
	}
	return parts
}

// writeIncluded writes parts of included in place of a directive, inside the same list item or blockquote.
func writeIncluded(f *file, start, stop int, included *source.Expanded, parts []syntax.Segment, isSecret bool) {
	prefix, startsLine := f.getLinePrefix(start)
	if !startsLine {
		prefix = ""
	}
	opening, closing := "", ""
	if _, isAlone := f.checkAlone(start, stop); isSecret && isAlone {
		opening, closing = "::: secret\n"+prefix, "\n"+prefix+"\n"+prefix+":::"
	} else if isSecret {
		opening, closing = `<span class="secret">`, "</span>"
	}
	f.replace(start, stop, opening)
	for _, part := range parts {
		for line := range strings.Lines(included.Markdown[part.Start:part.Stop]) {
			f.output.Copy(included, part.Start, part.Start+len(line))
			if part.Start += len(line); strings.HasSuffix(line, "\n") {
				f.output.Insert(prefix, f.Expanded, start)
			}
		}
	}
	f.output.Insert(closing, f.Expanded, start)
}

// newRangeFilter selects the comma-separated line ranges in spec, each as 2:10, 2: or :10. A single number selects
// one line, or with isOpenEnded the lines from it on. It returns nil if spec is not of this form.
func newRangeFilter(spec string, isOpenEnded bool) lineFilter {
	if strings.Trim(spec, "0123456789:,") != "" {
		return nil
	}
	return func(number int, _ string) bool {
		return slices.ContainsFunc(strings.Split(spec, ","), func(lineRange string) bool {
			from, to, hasEnd := strings.Cut(lineRange, ":")
			first, _ := strconv.Atoi(from) // An omitted start is 0.
			last, err := strconv.Atoi(to)
			if !hasEnd && !isOpenEnded && from != "" {
				last = first
			} else if err != nil {
				last = math.MaxInt
			}
			return first <= number && number <= last
		})
	}
}

// newSectionFilter selects the lines between the markers of the section name, without any markers. A marker is opener
// or closer, then a name.
func newSectionFilter(name, opener, closer string) lineFilter {
	isInside := false
	return func(_ int, line string) bool {
		for _, marker := range []string{closer, opener} {
			if _, rest, found := strings.Cut(line, marker); found {
				// The dashes of a --> directly after the name are not part of it.
				rest, _, _ = strings.Cut(strings.TrimSpace(rest), "-->")
				if markerName, _ := syntax.CutWhile(rest, syntax.IsNameRune); markerName == name {
					isInside = marker == opener
				}
				return false
			}
		}
		return isInside
	}
}

// expandMdBookHelpers expands {{#include file}}, with optional lines or an anchor after a colon. It runs in code too.
func expandMdBookHelpers(f *file) {
	if !containsAny(f.Markdown, "{{#", "{{ #") {
		return
	}
	for start := f.findNext(f.getBodyStart(), "{{"); start >= 0; start = f.findNext(start+1, "{{") {
		line, _, _ := strings.Cut(f.Markdown[start+len("{{"):], "\n")
		content, _, isClosed := strings.Cut(line, "}}")
		helper, argument, _ := strings.Cut(strings.TrimSpace(content), " ")
		stop := start + len(content) + len("{{}}")
		switch {
		case !isClosed || start < f.copiedOffset || strings.TrimSpace(argument) == "":
		case !slices.Contains([]string{"#include", "#rustdoc_include", "#playground", "#title"}, helper):
		case strings.HasSuffix(f.Markdown[:start], `\`):
			if f.isInCode(start) { // Elsewhere the parser removes the backslash.
				f.replace(start-1, start, "")
			}
		case helper == "#title":
			f.remove(start, stop)
		default:
			if helper == "#playground" { // Attributes follow its path.
				argument, _, _ = strings.Cut(argument, " ")
			}
			includedPath, spec, _ := strings.Cut(strings.TrimSpace(argument), ":")
			filter := newRangeFilter(spec, false)
			if filter == nil {
				filter = newSectionFilter(spec, "ANCHOR:", "ANCHOR_END:")
			}
			includeFile(f, start, stop, path.Join(path.Dir(f.path), includedPath), filter)
		}
	}
}

// expandSnippets expands MkDocs' --8<-- "file:lines", and its form with one file on each line between two markers.
func expandSnippets(f *file) {
	if !strings.Contains(f.Markdown, "-8<-") {
		return
	}
	offset, isInBlock := f.getBodyStart(), false
	for line := range strings.Lines(f.Markdown[offset:]) {
		segment := f.Trim(text.NewSegment(offset, offset+len(line)))
		segment.Start = segment.Stop - len(strings.TrimLeft(f.GetText(segment), "> \t"))
		offset += len(line)
		rest, isMarker := strings.CutPrefix(strings.TrimLeft(f.GetText(segment), "-"), "8<-")
		rest = strings.TrimSpace(strings.TrimLeft(rest, "-"))
		switch {
		case !isMarker && !isInBlock, f.isLiteral(segment.Start, project.MkDocs):
			if strings.HasPrefix(f.GetText(segment), ";--8<-") && f.Directory.Tool == project.MkDocs { // It is escaped.
				f.replace(segment.Start, segment.Start+1, "")
			}
		case isMarker && strings.IndexAny(rest, `"'`) == 0:
			includeSnippet(f, segment, strings.Trim(rest, `"'`))
		case isMarker && strings.HasPrefix(rest, "["): // It marks a section.
			f.remove(segment.Start, segment.Stop)
		case isMarker && rest == "" && (isInBlock || strings.Contains(f.Markdown[offset:], "-8<-")):
			isInBlock = !isInBlock
			f.remove(segment.Start, segment.Stop)
		case !isMarker && !segment.IsEmpty():
			includeSnippet(f, segment, f.GetText(segment))
		}
	}
}

func includeSnippet(f *file, directive syntax.Segment, argument string) {
	name, spec, _ := strings.Cut(argument, ":")
	includedPath, found := f.Directory.Locate(f.path, name)
	if !found {
		if !strings.HasPrefix(name, ";") { // A semicolon disables a snippet.
			f.warnf(directive.Start, "there is no snippet %s, so it is left out", argument)
		}
		f.remove(directive.Start, directive.Stop)
		return
	}
	filter := newRangeFilter(spec, true)
	if filter == nil {
		filter = newSectionFilter(spec, "8<-- [start:", "8<-- [end:")
	}
	includeFile(f, directive.Start, directive.Stop, includedPath, func(number int, line string) bool {
		return filter(number, line) && !containsAny(line, "8<-- [start:", "8<-- [end:")
	})
}
