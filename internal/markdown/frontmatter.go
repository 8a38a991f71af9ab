package markdown

import (
	"errors"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/preprocess"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// readFrontMatter sets the chapter's title and classes. It returns the link that stands for a Jekyll page which only
// redirects, if this is one.
func readFrontMatter(s *state) (redirect []doc.Block) {
	frontMatter, err := metadata.ParseFrontMatter(s.Markdown)
	if syntaxError, ok := errors.AsType[*metadata.Error](err); ok {
		s.Errorf(syntaxError.Offset, "%v", err)
	}
	root := frontMatter.Root
	if s.inlines.frontMatter = root; root == nil {
		return nil
	}
	for _, key := range []string{"class", "classes", "cssclass", "cssclasses"} { // The last two are Obsidian's.
		syntax.AddClasses(&s.chapter.Attrs, strings.FieldsFunc(readValue(root.Get(key).Strings()...),
			func(r rune) bool { return !syntax.IsNameRune(r) })...)
	}
	if frontMatter.IsSecret() {
		s.chapter.AddClass(doc.ClassSecret)
	}
	s.secrets.add(s.chapter.Attrs, 0, len(s.Markdown))
	for _, entry := range root.Entries() {
		if intended := secret.FindIntendedKey(entry); intended != "" {
			s.Errorf(entry.KeyOffset, "the key %q hides nothing; if you mean %q, write that, or else rename it",
				entry.Key, intended)
		}
	}
	if title := root.Get("title"); title != nil && title.Kind == metadata.Scalar {
		value := preprocess.RemoveComments(title.Text)
		segment := text.NewSegment(title.Offset, frontMatter.End)
		for _, entry := range root.Entries() {
			if entry.KeyOffset > segment.Start {
				segment.Stop = min(segment.Stop, entry.KeyOffset)
			}
		}
		setTitle(s, value)
		s.chapter.TitleText = trimInlines(traceValue(s, value, segment))
		if title.Text == "" {
			s.chapter.AddClass(doc.ClassUntitled)
		}
	}
	for _, alias := range append(root.Get("aliases").Strings(), root.Get("alias").Strings()...) {
		s.chapter.NoteAliases = append(s.chapter.NoteAliases, readValue(alias))
	}
	if target := root.Get("redirect_to"); s.IsSite && target.String() != "" {
		url := readValue(target.String())
		label := []doc.Inline{&doc.Text{Value: url, Pos: s.Pos(target.Offset)}}
		return newParagraph(s.inlines.newLink(target.Offset, doc.Link{URL: url}, label))
	}
	return nil
}

// readValue returns values from the front matter as one line, separated by commas and without comments.
func readValue(values ...string) string {
	return collapseSpaces(source.Unmask(preprocess.RemoveComments(strings.Join(values, ", "))))
}

func collapseSpaces(s string) string { return strings.Join(strings.Fields(s), " ") }

func setTitle(s *state, value string) { s.chapter.Title = CurlQuotes(s.Locale, readValue(value)) }

// traceValue gives positions and figures to value, which another parser has read from segment, removing quotes and
// folding lines.
func traceValue(s *state, value string, segment syntax.Segment) (inlines []doc.Inline) {
	appendTyped := func(typed string) {
		if typed != "" {
			pos := s.Pos(segment.Start + max(strings.Index(s.GetText(segment), typed), 0))
			inlines = append(inlines, &doc.Text{Value: strings.ReplaceAll(source.Unmask(typed), "\n", " "), Pos: pos})
		}
	}
	for i := s.FindSpanIndex(segment.Start); i < len(s.Spans) && s.Spans[i].Start < segment.Stop; i++ {
		printed := text.NewSegment(max(s.Spans[i].Start, segment.Start), min(s.GetSpanEnd(i), segment.Stop))
		before, after, found := strings.Cut(value, strings.TrimSpace(s.GetText(printed)))
		if found && s.Spans[i].Figure.IsPrinted() {
			appendTyped(before)
			inlines, value, segment.Start = s.text.appendText(inlines, printed, collapseWhiteSpace), after, printed.Stop
		}
	}
	appendTyped(value)
	return inlines
}
