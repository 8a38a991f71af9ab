package syntax

import (
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/source/lazy"
)

// texPattern matches what TeX has and the text between two prices does not.
var texPattern = lazy.Regexp(`\\[a-zA-Z]|[\^_]\{|[\w)][\^_=]\w| = |^\pL$|^\w[^\s,|/]*\w$`)

// parseMath parses $TeX$, $$TeX$$, GitHub's $`TeX`$, and MathJax's \(TeX\) and \[TeX\].
func parseMath(c *cursor) ast.Node {
	rest := c.peekAhead()
	opener := rest[:countLeading(rest, rest[:1])]
	closer := opener
	switch {
	case strings.HasPrefix(rest, "$`"):
		opener, closer = "$`", "`$"
	case len(opener) > 2:
		return nil
	case rest[0] == '\\':
		bracket := getFirstRune(rest[len(opener):])
		if bracket != '(' && bracket != '[' {
			return nil
		}
		opener, closer = opener+string(bracket), closer+map[rune]string{'(': ")", '[': "]"}[bracket]
	}
	tex, after, isMath := strings.Cut(rest[len(opener):], closer)
	switch trimmed := strings.TrimSpace(tex); {
	case rest[0] == '\\': // These brackets are also Markdown escapes, so they must contain a TeX command.
		_, command, _ := strings.Cut(tex, `\`)
		name, _ := CutWhile(command, unicode.IsLetter)
		isMath = isMath && len(name) > 1
	case opener == "$$":
		isMath = isMath && !strings.Contains(tex, "$") && texPattern().MatchString(trimmed)
	case opener == "$": // By pandoc's rule, a $ after a space or before a digit does not end a formula.
		isMath = isMath && trimmed == tex && !isAlphanumeric(c.reader.PrecedingCharacter()) &&
			!unicode.IsNumber(getFirstRune(after)) && !strings.Contains(tex, "`") && texPattern().MatchString(tex)
	}
	if start := c.offset + len(opener); isMath && tex != "" {
		math := initNode(&Math{TeX: c.Trim(text.NewSegment(start, start+len(tex)))}, c.offset)
		return c.consume(len(rest)-len(after), math)
	}
	return nil
}

// openMathBlock parses $$TeX$$ that has its lines to itself.
func openMathBlock(c *cursor) (ast.Node, parser.State) {
	rest, isMath := strings.CutPrefix(c.Markdown[c.offset:], "$$")
	tex, after, _ := strings.Cut(rest, "$")
	after, isClosed := strings.CutPrefix(after, "$")
	if after = strings.TrimLeft(after, " \t"); !isMath || !isClosed || after != "" && after[0] != '\n' ||
		strings.Contains(tex, "\n\n") || !strings.ContainsFunc(tex, isAlphanumeric) {
		return nil, parser.NoChildren
	}
	c.parent, c.offset, c.rest = initNode(&MathBlock{}, c.offset), c.offset+len("$$"), c.rest[len("$$"):]
	addMathLine(c)
	return c.parent, parser.NoChildren
}

func resumeMathBlock(c *cursor) parser.State {
	if strings.Count(c.Markdown[c.parent.Pos():c.offset], "$$") > 1 {
		return parser.Close
	}
	addMathLine(c)
	return parser.Continue | parser.NoChildren
}

func addMathLine(c *cursor) {
	block := c.parent.(*MathBlock)
	if line := c.Trim(c.getRestSegment().WithStop(c.offset + len(strings.TrimSuffix(c.rest, "$$")))); !line.IsEmpty() {
		block.Lines = append(block.Lines, line)
	}
	c.reader.AdvanceToEOL()
}
