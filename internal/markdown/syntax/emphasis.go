package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"rulebook/internal/doc"
)

// delimiterRun is a run of one of *, _, ~ and =, with its context.
type delimiterRun struct {
	char          byte
	length        int
	before, after rune
	// rest is the line after the run.
	rest                          string
	canOpen, canClose, isOperator bool
}

// scanDelimiterRun reads the run that starts s, which follows the rune before.
func scanDelimiterRun(before rune, s string) delimiterRun {
	run := delimiterRun{char: s[0], length: countLeading(s, s[:1]), before: before, after: ' '}
	if run.rest = s[run.length:]; run.rest != "" {
		run.after = getFirstRune(run.rest)
	}
	return run
}

// scanEmphasisRun is scanDelimiterRun for *, _ and ~ at c.rest[index]. Unlike CommonMark it leaves them as text in
// arithmetic, ranges and blanks.
func scanEmphasisRun(c *cursor, before rune, index int) delimiterRun {
	run := scanDelimiterRun(before, c.rest[index:])
	isOperator := run.char != '_' && run.isBetweenOperands()
	isLeftFlanking, isRightFlanking := run.checkFlanking()
	mayOpen, mayClose := run.checkLiteralUse(isOperator)
	run.canOpen, run.canClose = isLeftFlanking && mayOpen, isRightFlanking && mayClose
	// A multiplication sign may have a space on one side: 1d4 *100, 3* 4.
	run.isOperator = isOperator || run.char == '*' && run.length == 1 &&
		unicode.IsNumber(getLastRune(strings.TrimSuffix(c.Markdown[:c.offset+index], " "))) &&
		unicode.IsNumber(getFirstRune(strings.TrimPrefix(run.rest, " ")))
	return run
}

func parseEmphasis(c *cursor) ast.Node {
	opener := scanEmphasisRun(c, c.reader.PrecedingCharacter(), 0)
	end := opener.length
	for end < len(c.rest) && !c.isTrigger[c.rest[end]] && c.rest[end] != '\\' {
		end++
	}
	// Most emphasis is plain text between two equal runs, which needs no delimiter stack.
	if opener.canOpen && !opener.canClose && !opener.isOperator && opener.length <= 2 && end < len(c.rest) &&
		c.rest[end] == opener.char && !mayContainURL(c.rest[:end]) {
		if closer := scanEmphasisRun(c, getLastRune(c.rest[:end]), end); closer.canClose &&
			closer.length == opener.length {
			c.CountToken(c.offset)
			styled := delimiterMatcher{char: opener.char}.OnMatch(opener.length)
			styled.SetPos(c.offset)
			styled.AppendChild(newText(c.offset+opener.length, c.offset+end))
			return c.consume(end+closer.length, styled)
		}
	}
	return pushDelimiter(c, opener)
}

// parseHighlight parses Obsidian's ==highlight==, but not the comparison x==1.
func parseHighlight(c *cursor) ast.Node {
	run := scanDelimiterRun(c.reader.PrecedingCharacter(), c.rest)
	isInWord := func(r rune) bool { return r < utf8.RuneSelf && isAlphanumeric(r) }
	run.canOpen = run.length == 2 && !unicode.IsSpace(run.after) && !isInWord(run.before)
	run.canClose = run.length == 2 && !unicode.IsSpace(run.before) && !isInWord(run.after)
	return pushDelimiter(c, run)
}

func pushDelimiter(c *cursor, run delimiterRun) ast.Node {
	c.CountToken(c.offset)
	if !run.canOpen && !run.canClose {
		return c.consume(run.length, newText(c.offset, c.offset+run.length))
	}
	matcher := delimiterMatcher{run.char, run.isOperator}
	delimiter := parser.NewDelimiter(run.canOpen, run.canClose, run.length, run.char, matcher)
	delimiter.Value = newValue(c.offset, c.offset+run.length)
	c.context.PushDelimiter(delimiter)
	return c.consume(run.length, delimiter)
}

// checkFlanking applies CommonMark's flanking rules. It relaxes them next to Chinese, Japanese and Korean, which have
// no spaces, and for the bold of word processors, which may start or end at punctuation.
func (r delimiterRun) checkFlanking() (canOpen, canClose bool) {
	canOpen = parser.IsLeftFlankingDelimiterRun(r.before, r.after)
	canClose = parser.IsRightFlankingDelimiterRun(r.before, r.after)
	switch {
	case r.char == '_':
		return canOpen && (!canClose || util.IsPunctRune(r.before)), canClose && (!canOpen || util.IsPunctRune(r.after))
	case IsCJK(r.before) || IsCJK(r.after):
		canOpen, canClose = !util.IsSpaceRune(r.after), !util.IsSpaceRune(r.before)
	}
	if r.char == '*' && r.length == 2 { // **Hit:**5
		canClose = canClose || strings.ContainsRune(":.!?—", r.before)
	}
	if r.char == '*' && (r.length == 2 || r.length == len("*****")) { // Hit**:** 5 and ***Hit*****:** 5
		canOpen = canOpen ||
			unicode.IsLetter(r.before) && strings.ContainsRune(":.,", r.after) && strings.HasPrefix(r.rest[1:], "**")
	}
	return canOpen, canClose
}

// checkLiteralUse reports whether the run may open and close emphasis, given that it may be an operator or a blank.
func (r delimiterRun) checkLiteralUse(isOperator bool) (mayOpen, mayClose bool) {
	const maxEmphasisLength = 3
	switch {
	case r.char == '_' && r.length > maxEmphasisLength, r.char == '~' && r.length > 2:
		return false, false
	case r.isBlankToFill():
		return false, true
	case !isOperator:
		return true, true
	case r.length == 1: // *5*th and *5*ft end an emphasis.
		return false, r.char == '*' && unicode.IsLower(r.after) && r.after != 'd'
	case r.length == maxEmphasisLength && unicode.IsNumber(r.before): // **2d6***10
		return false, true
	}
	return !unicode.IsNumber(r.before), !unicode.IsNumber(r.before)
}

func isOperand(r rune) bool { return isAlphanumeric(r) && !IsCJK(r) }

// isBetweenOperands reports whether the run is between two operands: 2d6*10, STR*DEX, (a+b)*2, 1~3.
func (r delimiterRun) isBetweenOperands() bool {
	followsOperand := isAlphanumeric(r.before) || strings.ContainsRune(")]%", r.before)
	switch {
	case r.length > 1:
		return followsOperand && !IsCJK(r.before) && unicode.IsNumber(r.after)
	case unicode.IsNumber(r.after):
		return followsOperand
	case unicode.IsNumber(r.before), r.before == ')':
		return isOperand(r.after) || r.after == '('
	}
	return unicode.IsUpper(r.before) && (unicode.IsUpper(r.after) || r.after == '(') ||
		r.char == '~' && isOperand(r.before) && isOperand(r.after)
}

// isBlankToFill reports whether the run is a blank to fill in or a checkbox: ___/___, (__), [_], (*).
func (r delimiterRun) isBlankToFill() bool {
	if r.char != '_' {
		return r.after == ')' || r.after == ']'
	}
	if r.length > 1 && strings.ContainsRune("/.:+-×'\"", r.after) {
		// Bold text may start the same way, but has a word or a number before the next underscore.
		content, _, _ := strings.Cut(r.rest, "_")
		return r.after == '/' || !strings.ContainsFunc(content, isOperand) || strings.HasPrefix(content[1:], " ")
	}
	return strings.ContainsRune(")],;%", r.after) || strings.HasPrefix(r.rest, "/_")
}

// IsCJK reports whether r is Chinese, Japanese or Korean, including punctuation and full-width forms.
func IsCJK(r rune) bool {
	return r >= 0x1100 && (0x3001 <= r && r <= 0x30ff || 0xff01 <= r && r <= 0xffef ||
		unicode.In(r, unicode.Han, unicode.Hangul, unicode.Bopomofo))
}

// delimiterMatcher implements parser.DelimiterProcessor. Two operators, as in STR**2 and DEX**2, never match.
type delimiterMatcher struct {
	char       byte
	isOperator bool
}

func (delimiterMatcher) IsDelimiter(byte) bool { return true }

func (m delimiterMatcher) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char && (m.char != '~' || opener.Length == closer.Length) &&
		(!m.isOperator || !closer.Processor.(delimiterMatcher).isOperator)
}

func (m delimiterMatcher) OnMatch(length int) ast.Node {
	styled := initNode(&Styled{Format: doc.Emphasis}, 0)
	if m.char == '~' {
		styled.Format = doc.Strike
	} else if length == 2 {
		styled.Format = doc.Strong
	}
	return styled
}

// isComparison reports whether a line such as ">10: a critical" or ">=8" is prose. It is a blockquote if the next
// line is one.
func isComparison(c *cursor) bool {
	if !startsWithComparison(c.rest) || c.parent.Kind() == ast.KindBlockquote {
		return false
	}
	nextLine, _, _ := strings.Cut(strings.TrimLeft(c.peekFollowingLines(), " \t"), "\n")
	return !strings.HasPrefix(nextLine, ">") || startsWithComparison(nextLine)
}

func startsWithComparison(line string) bool {
	if rest, ok := strings.CutPrefix(line, ">="); ok {
		return unicode.IsDigit(getFirstRune(strings.TrimLeft(rest, " -−+")))
	}
	digits, rest := CutWhile(line[1:], unicode.IsDigit)
	isListMarker := countLeading(rest, ".)") == 1 && (len(rest) == 1 || unicode.IsSpace(rune(rest[1])))
	return digits != "" && !isListMarker
}
