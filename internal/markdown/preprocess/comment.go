package preprocess

import (
	"iter"
	"strings"
	"unicode"

	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
)

// comment is the range of a comment, with its delimiters. An unclosed one extends to the end of the file.
type comment struct {
	start, stop    int
	opener, closer string
	isClosed       bool
	// isAmbiguous is set if opener may also be text, as %% may be a percent sign.
	isAmbiguous bool
	// isNested is set if the comment has been extended over another one.
	isNested bool
}

var (
	liquidCommentStart      = lazy.Regexp(`^\{%-?\s*comment\b`)
	liquidCommentEnd        = lazy.Regexp(`\{%-?\s*endcomment\s*-?%\}`)
	autocorrectedCommentEnd = lazy.Regexp(`(?:--|[—–])>`)
	kramdownCommentEnd      = lazy.Regexp(`\{:/(?:comment)?\}`)
	linkCommentStart        = lazy.Regexp(`^\[(?://|[Cc]omment|_)\]: *(?:#(?:[ \t]+|\n|$)|<> *)`)
)

// RemoveComments returns value, a string from the front matter, without its comments.
func RemoveComments(value string) string {
	if !strings.ContainsAny(value, "<%{") {
		return value
	}
	f := &file{
		Input: &syntax.Input{Expanded: source.NewVerbatim(&source.File{Text: value})}, codeRanges: []syntax.Segment{},
	}
	f.Directory = &Directory{}
	f.runStep(removeVisibleComments)
	return f.Markdown
}

// removeComments repeats until no comment is left outside code, since a backtick or a blank line in one comment can
// make the parser take another for code.
func removeComments(f *file) {
	const maxRounds = 50
	for round := 1; f.runStep(removeVisibleComments); round++ {
		if round >= maxRounds {
			f.codeRanges = []syntax.Segment{} // From here on, comments in code are removed too.
		}
	}
}

func removeVisibleComments(f *file) {
	for c := range findComments(f) {
		switch {
		case c.isAmbiguous && c.opener != "%%":
			f.Errorf(c.start, `this %s may start a comment or be text; write <!-- or \%[1]s`, c.opener)
		case c.isAmbiguous:
			f.Errorf(c.start, `this %%%% may start a comment or be text; close the comment with %%%%, or write \%%%%`)
		case !c.isClosed:
			f.Warnf(c.start,
				`this comment has no closing %s, so all that follows it is left out; write \%s to print it`,
				c.closer, c.opener)
		case c.isNested:
			f.Warnf(c.start,
				"this comment contains another <!--, so it extends to a later -->; HTML comments do not nest")
		case c.opener == "<%":
			f.WarnOncef(c.start, "only Obsidian can run this Templater command, so it is left out")
		}
		removeComment(f, c)
		// If code starts in the comment and ends after it, the code ranges that follow are wrong until the next round.
		if strings.ContainsAny(f.Markdown[c.start:c.stop], "`~") && f.isInCode(c.stop) {
			return
		}
	}
}

func removeComment(f *file, c comment) {
	_, startsLine := f.getLinePrefix(c.start)
	_, isAlone := f.checkAlone(c.start, c.stop)
	after := strings.TrimLeft(f.Markdown[c.stop:], " ")
	switch {
	case c.opener == "<!--" && isAlone && c.isClosed:
		f.replace(c.start, c.stop, "<!---->") // An empty comment still separates the blocks around it.
	case startsLine && !isAlone, strings.HasPrefix(f.Markdown[c.stop:], " \n") && !isAlone:
		// The spaces after the comment must not become an indent or a hard line break.
		f.replace(c.start, len(f.Markdown)-len(after), "")
	default:
		f.remove(c.start, c.stop)
	}
}

// findComments yields the comments after the front matter and outside code, except directives and empty HTML comments.
func findComments(f *file) iter.Seq[comment] {
	return func(yield func(comment) bool) {
		if !containsAny(f.Markdown, "<!", "%%", "<%", "{%", "{::", "{>>", "{# ", "{/*", "/]:", "omment]:", "_]:") {
			return
		}
		for offset := f.getBodyStart(); ; offset++ {
			skipped := strings.IndexAny(f.Markdown[offset:], "<%{[")
			if skipped < 0 {
				return
			}
			offset += skipped
			if c, found := readComment(f, offset); found && !isEscaped(f.Markdown, offset) && !f.isInCode(offset) {
				if offset = c.stop - 1; !yield(c) {
					return
				}
			}
		}
	}
}

// readComment returns the comment that starts at offset, if any.
func readComment(f *file, offset int) (c comment, found bool) {
	rest := f.Markdown[offset:]
	switch {
	case strings.HasPrefix(rest, "<!--"):
		c = f.findCloser(offset, "<!--", "-->")
		content := strings.TrimSuffix(f.Markdown[offset+len("<!--"):c.stop], "-->")
		// In HTML <!--> is an empty comment, but its author may mean it to extend to the next closer.
		if strings.HasPrefix(content, ">") || strings.HasPrefix(content, "->") {
			return c, c.isClosed && !strings.Contains(content, "<!--")
		}
		return extendOverNested(f, c, content), !c.isClosed || isPrivateHTMLComment(f, content, offset)
	case f.Directory == nil:
	case (strings.HasPrefix(rest, "<!—") || strings.HasPrefix(rest, "<!–")) && !f.isInCode(offset):
		// A word processor has replaced the dashes.
		return f.matchCloser(offset, rest[:len("<!—")], "-->", autocorrectedCommentEnd), true
	case strings.HasPrefix(rest, "<!-"), strings.HasPrefix(rest, "<! -"):
		opener := rest[:strings.IndexByte(rest, '-')+1]
		return comment{start: offset, stop: offset + len(opener), opener: opener, isAmbiguous: true}, true
	case rest[0] == '[':
		return readLinkComment(f, offset)
	case strings.HasPrefix(rest, "{/*") && !strings.HasSuffix(f.Markdown[:offset], "{"): // MDX
		c = f.findCloser(offset, "{/*", "*/}")
		return c, c.isClosed
	case strings.HasPrefix(rest, "%%"):
		return readObsidianComment(f, offset)
	case strings.HasPrefix(rest, "{>>"): // CriticMarkup
		return f.findCloser(offset, "{>>", "<<}"), true
	case strings.HasPrefix(rest, "<%") && f.dialect.IsVault: // Templater
		c = f.findCloser(offset, "<%", "%>")
		return c, c.isClosed
	case strings.HasPrefix(rest, "{# ") && f.Directory.Tool == project.MkDocs: // Jinja
		c = f.findCloser(offset, "{# ", "#}")
		return c, c.isClosed
	case strings.HasPrefix(rest, "{::comment}") && !f.isInCode(offset): // kramdown
		return f.matchCloser(offset, "{::comment}", "{:/comment}", kramdownCommentEnd), true
	case strings.HasPrefix(rest, "{%") && liquidCommentStart().MatchString(rest) && !f.isInCode(offset):
		return f.matchCloser(offset, "{% comment %}", "{% endcomment %}", liquidCommentEnd), true
	}
	return comment{}, false
}

// extendOverNested extends c, an HTML comment with the given content, if that has another opener and a second closer
// follows. HTML would publish the text between the closers.
func extendOverNested(f *file, c comment, content string) comment {
	for range strings.Count(content, "<!--") {
		closer, opener := f.findNext(c.stop, "-->"), f.findNext(c.stop, "<!--")
		if closer < 0 || opener >= 0 && opener < closer {
			break
		}
		c.stop, c.isNested = closer+len("-->"), true
	}
	return c
}

// findCloser returns the comment from opener, which is at offset, to the next closer.
func (f *file) findCloser(offset int, opener, closer string) comment {
	c := comment{start: offset, stop: len(f.Markdown), opener: opener, closer: closer}
	if end := f.findNext(offset+len(opener), closer); end >= 0 {
		c.stop, c.isClosed = end+len(closer), true
	}
	return c
}

// matchCloser is findCloser for a closer with several forms, which pattern matches.
func (f *file) matchCloser(offset int, opener, closer string, pattern lazy.Pattern) comment {
	c := comment{start: offset, stop: len(f.Markdown), opener: opener, closer: closer}
	if match := pattern().FindStringIndex(f.Markdown[offset:]); match != nil {
		c.stop, c.isClosed = offset+match[1], true
	}
	return c
}

// isPrivateHTMLComment reports whether content, of the comment at offset, is neither empty nor a directive. A
// directive must not contain the start of another block, where the parser would end the comment.
func isPrivateHTMLComment(f *file, content string, offset int) bool {
	if strings.Trim(content, " ") == "" {
		return false
	}
	const maxDirectiveLength = 4000
	prefix, startsLine := f.getLinePrefix(offset)
	return len(content) > maxDirectiveLength || f.ParseDirective(content, offset) == nil ||
		strings.Contains(content, "\n") && (!startsLine || prefix != "")
}

// readLinkComment returns the comment [//]: # (text) that starts a line at offset. CommonMark hides it only if it is a
// valid link definition, which it is not after a line of text or with nested parentheses.
func readLinkComment(f *file, offset int) (c comment, found bool) {
	if _, startsLine := f.getLinePrefix(offset); !startsLine {
		return comment{}, false
	}
	opener := strings.TrimSuffix(linkCommentStart().FindString(f.Markdown[offset:]), "\n")
	if opener == "" {
		return comment{}, false
	}
	c = comment{start: offset, stop: offset + len(opener), opener: opener, isClosed: true}
	if rest := f.Markdown[c.stop:]; strings.IndexAny(rest, `("'`) == 0 {
		c = f.findCloser(offset, opener+rest[:1], strings.Replace(rest[:1], "(", ")", 1))
	}
	line, _, _ := strings.Cut(f.Markdown[c.stop:], "\n")
	c.stop += len(line)
	return c, true
}

func readObsidianComment(f *file, offset int) (c comment, found bool) {
	line, _, _ := strings.Cut(f.Markdown[offset+len("%%"):], "\n")
	word := f.Markdown[strings.LastIndexAny(f.Markdown[:offset], " \t\n")+1 : offset]
	c = f.findCloser(offset, "%%", "%%")
	isInURL := containsAny(word, "://", "](") && !strings.Contains(word, ")") &&
		(!c.isClosed || strings.IndexFunc(line, unicode.IsDigit) == 0 && !strings.Contains(line, "%%"))
	if isInURL || isInHTMLCode(f.Markdown, offset) || strings.HasSuffix(word, `\%`) {
		return comment{}, false
	}
	if !isPercentSign(f.Markdown, offset) {
		// Outside a vault, an unclosed %% between spaces is as likely to be a percentile roll.
		_, startsLine := f.getLinePrefix(offset)
		c.isAmbiguous = !c.isClosed && !f.dialect.IsVault && !startsLine &&
			strings.IndexFunc(line, unicode.IsLetter) != 0
		return c, true
	}
	// If an odd number of delimiters follows on the line, the first of them may close a comment that starts here.
	lineEnd := offset + len("%%") + len(line)
	for next := c.stop - len("%%"); c.isClosed && next >= 0 && next < lineEnd; next = f.findNext(next+len("%%"), "%%") {
		c.isAmbiguous = c.isAmbiguous != !isPercentSign(f.Markdown, next)
	}
	return c, c.isAmbiguous
}

// isPercentSign reports whether the %% at offset is as in d%%, 100%%, or a table header of percentile dice.
func isPercentSign(markdown string, offset int) bool {
	before, after := markdown[:offset], markdown[offset+len("%%"):]
	beforeDie := strings.TrimRight(before, "dD")
	isDie := len(beforeDie) == len(before)-1 && strings.TrimRightFunc(beforeDie, unicode.IsLetter) == beforeDie
	followsNumber := isDie || strings.TrimRightFunc(before, unicode.IsDigit) != before
	return followsNumber && (after == "" || strings.IndexAny(after, " \t\n.,;:)|") == 0) ||
		strings.HasSuffix(strings.TrimRight(before, " "), "|") && strings.HasPrefix(strings.TrimLeft(after, " "), "|")
}

// isInHTMLCode reports whether offset is in a <code> or <pre> element, directly after or before its tag.
func isInHTMLCode(markdown string, offset int) bool {
	const maxDistance = 4000
	before := markdown[max(offset-maxDistance, 0):offset]
	_, previousTag, _ := strings.CutLast(before, "<")
	_, nextTag, _ := strings.Cut(markdown[offset:min(offset+maxDistance, len(markdown))], "<")
	return strings.HasPrefix(previousTag, "code") && strings.HasPrefix(nextTag, "/code>") ||
		strings.HasPrefix(previousTag, "pre") && strings.HasPrefix(nextTag, "/pre>")
}
