package expand

import (
	"cmp"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// An errorPattern maps a regular expression to an error message, in which $1 is the first group.
type errorPattern struct {
	pattern *regexp.Regexp
	message string
}

func newErrorPattern(pattern, message string) errorPattern {
	return errorPattern{regexp.MustCompile(pattern), message}
}

func (w errorPattern) formatMessage(text string, match []int) string {
	return string(w.pattern.ExpandString(nil, w.message, text, match))
}

// getForeignSyntaxPatterns returns patterns for syntax from other languages that is invalid in an action. The first
// group is the position to report.
var getForeignSyntaxPatterns = sync.OnceValue(func() []errorPattern {
	operator := func(pattern, alternative string) errorPattern {
		return newErrorPattern(pattern, "templates have no $1 sign; write "+alternative)
	}
	return []errorPattern{
		newErrorPattern(`^\s*([#/])\pL`,
			"an action cannot start with $1; a block opens with range, if or with, and closes with end"),
		newErrorPattern(`^(-)[\pL$.(]`, "put a space after {{-"),
		operator(`(===?)`, "eq A B"), operator(`(!==?)`, "ne A B"),
		operator(`(<=)`, "le A B"), operator(`(>=)`, "ge A B"), operator(`(<)`, "lt A B"), operator(`(>)`, "gt A B"),
		operator(`(&&)`, "and A B"), operator(`(\|\|)`, "or A B"), operator(`(!)`, "not A"),
		operator(`(\?)`, "{{ if A }}…{{ else }}…{{ end }}"),
		operator(`(\+)\s`, "add A B"), operator(`[\w)](\+)`, "add A B"), operator(`\s(-)\s`, "sub A B"),
		operator(`([*×])`, "mul A B"), operator(`([/÷])`, "div A B"), operator(`(%)`, "percent A, or mod A B"),
		newErrorPattern(`\pL(-)\pL`,
			"a name cannot hold a hyphen; write hitPoints for hit-points, or sub A B to subtract"),
		operator(`[\w)](-)`, "sub A B"),
		newErrorPattern(`\w(\()`, "parentheses go around a whole call, with spaces between its arguments: (rule A B)"),
		newErrorPattern(`(,)`, "commas are not used here; write spaces between arguments, and 1000 for 1,000"),
		newErrorPattern(`(\[)`, "an item is chosen with index, as in (index LIST 0).Name"),
		newErrorPattern(`[\pL)](\.)\d`, "an item is chosen with index, as in (index LIST 0).Name"),
		newErrorPattern(`(?:^|[\s(])(\d+[dD][\d%F]+)`, `dice are text, so they need quotes: "$1"`),
		newErrorPattern(`(?:^|\s)(\pL\w*)\s*:?=`, "a variable's name starts with a dollar sign: $$$1"),
		newErrorPattern(`(?:^|[\s(])(-?0\d*[89])\b`, "write $1 without its leading zero; d100 and pad print one"),
	}
})

// getParserErrorPatterns returns patterns that translate the parser's error messages.
var getParserErrorPatterns = sync.OnceValue(func() []errorPattern {
	return []errorPattern{
		newErrorPattern(`undefined variable "(.*)"`, "$1 is not declared here; declare it with :="),
		newErrorPattern(`unclosed left paren`, "a ( in this action has no ) to close it"),
		newErrorPattern(`unexpected right paren`, "a ) in this action has no ( to open it"),
		newErrorPattern(`unterminated (?:raw )?quoted string`, "a quote in this action is never closed"),
		newErrorPattern(`character constant`, `text goes in double quotes (")`),
		newErrorPattern(`missing value for command`, "this action is empty"),
		newErrorPattern(`missing value for (\w+)`, "$1 needs a value after it"),
		newErrorPattern(`(?:unexpected|found) \{\{else\}\}`,
			"this {{ else }} belongs to no if, range or with, or is its second"),
		newErrorPattern(`in (template|define|block) clause`, `$1 needs a name in quotes: {{ $1 "name" }}`),
		newErrorPattern(`unexpected <define>`, "a define cannot stand inside an if, range, with or another define"),
		newErrorPattern(`multiple definition of template (".*")`, "the template $1 is defined twice"),
		newErrorPattern(`unexpected "/"|comment ends before`, "a comment must touch its braces: {{/* … */}}"),
		newErrorPattern(`unexpected \. after term`,
			"to take a field of a call, put the call in parentheses: (rule A).Name"),
		newErrorPattern(`non executable command`, "a | must be followed by a function"),
	}
})

var (
	parseErrorPattern  = regexp.MustCompile(`(?s)^template: \x00:(\d+): (.*?)(?: started at \x00:(\d+))?$`)
	quotedTokenPattern = regexp.MustCompile(`"((?:[^"\\]|\\.)+)"|'(.)'|\{\{(\w+)\}\}|<(\w+)>`)
	// delimiterPattern matches the valid tokens that resemble foreign syntax: an action's delimiters, and the comma in
	// a range.
	delimiterPattern = regexp.MustCompile(`^\{\{(?:-\s)?(?:\s*range\s+\$\w*\s*,)?|\s-  $`)
)

// convertSyntaxError converts the parser's err, which has only a line number, to a diagnostic with a column and a
// clearer message.
func convertSyntaxError(file *source.File, err error, variables []string) diag.Diagnostic {
	m := parseErrorPattern.FindStringSubmatch(err.Error())
	if m == nil {
		return diag.Errorf(diag.Start(file.Name), "%v", err)
	}
	line, _ := strconv.Atoi(m[1]) // The pattern matches only digits.
	message, candidates := strings.TrimPrefix(m[2], "template: "), findActionsOnLine(file, int32(line))
	// The parser stops at its first error, so the invalid action ends the shortest prefix that gives the same one.
	if first := sort.Search(len(candidates), func(i int) bool {
		_, _, prefixError := parseWithVariables(file.Text[:candidates[i].start+len(candidates[i].code)], variables)
		return prefixError != nil && prefixError.Error() == err.Error()
	}); first < len(candidates) {
		candidates = candidates[first : first+1]
	}
	for _, a := range candidates {
		if offset, hint := a.findForeignSyntax(); hint != "" {
			return diag.Errorf(file.Pos(offset), "%s", hint)
		}
	}
	pos := diag.Pos{File: file.Name, Line: int32(line), Col: 1}
	if len(candidates) > 0 {
		pos = file.Pos(findQuotedToken(candidates, message))
	}
	for _, candidate := range getParserErrorPatterns() {
		if match := candidate.pattern.FindStringSubmatchIndex(message); match != nil {
			return diag.Errorf(pos, "%s", candidate.formatMessage(message, match))
		}
	}
	return diag.Errorf(pos, "this template action is not valid: %s", message)
}

func findActionsOnLine(file *source.File, line int32) (found []action) {
	for a := range scanActions(file.Text) {
		if file.Pos(a.start).Line > line {
			break
		}
		if file.Pos(a.start+len(a.code)-1).Line >= line {
			found = append(found, a)
		}
	}
	return found
}

// findForeignSyntax returns the offset of foreign syntax in the action and a hint, or "" if there is none.
func (a action) findForeignSyntax() (offset int, hint string) {
	code := delimiterPattern.ReplaceAllStringFunc(a.code, func(s string) string {
		return strings.Repeat(" ", len(s))
	})[len("{{"):]
	if unclosed := strings.IndexAny(code, "\"'`"); unclosed >= 0 {
		code = code[:unclosed]
	}
	for _, candidate := range getForeignSyntaxPatterns() {
		if match := candidate.pattern.FindStringSubmatchIndex(code); match != nil {
			return a.start + len("{{") + match[2], candidate.formatMessage(code, match)
		}
	}
	return 0, ""
}

// findQuotedToken returns the offset of the token that a message quotes, or else of the first action.
func findQuotedToken(candidates []action, message string) int {
	if quoted := quotedTokenPattern.FindStringSubmatch(message); quoted != nil {
		for _, a := range candidates {
			if i := strings.Index(a.code[len("{{"):], cmp.Or(quoted[1:]...)); i >= 0 {
				return a.start + len("{{") + i
			}
		}
	}
	return candidates[0].start
}
