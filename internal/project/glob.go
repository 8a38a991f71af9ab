package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// The regular expressions that a single * may stand for.
const (
	withinSegment  = `[^/]*`
	acrossSegments = `.*`
)

// convertGlob returns a regular expression for glob, which may use *, **, ?, [class] and {a,b}. wildcard replaces *.
func convertGlob(glob, wildcard string) string {
	var expression strings.Builder
	braceDepth := 0
	for i := 0; i < len(glob); i++ {
		switch rest := glob[i:]; {
		case strings.HasPrefix(rest, "**"):
			expression.WriteString(acrossSegments)
			i++
		case rest[0] == '*':
			expression.WriteString(wildcard)
		case rest[0] == '?':
			expression.WriteString(".")
		case rest[0] == '[' && strings.Index(rest, "]") > 1:
			class := rest[:strings.Index(rest, "]")+1]
			expression.WriteString(strings.Replace(class, "[!", "[^", 1))
			i += len(class) - 1
		case rest[0] == '{' && strings.Contains(rest, "}"):
			expression.WriteString("(?:")
			braceDepth++
		case rest[0] == ',' && braceDepth > 0:
			expression.WriteString("|")
		case rest[0] == '}' && braceDepth > 0:
			expression.WriteString(")")
			braceDepth--
		default:
			expression.WriteString(regexp.QuoteMeta(rest[:1]))
		}
	}
	return "^" + expression.String() + "$"
}

// matchesGlob reports whether name matches glob, ignoring case. An invalid glob matches every name, which hides pages.
func matchesGlob(glob, wildcard, name string) bool {
	if !strings.ContainsAny(glob, "*?[{") {
		return strings.EqualFold(glob, name)
	}
	matched, err := regexp.MatchString("(?i)"+convertGlob(glob, wildcard), name)
	return matched || err != nil
}

func matchesAnyPattern(patterns []*regexp.Regexp, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}

// isGitIgnored reports whether file is excluded by patterns, lines in .gitignore syntax. The last matching line wins,
// but negating a directory does not restore a file that a line matched by name.
func isGitIgnored(patterns, file string) (ignored bool) {
	matchedByName := false
	for line := range strings.Lines(patterns) {
		// MkDocs 1.5 documented comments at the end of a line.
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		pattern, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		pattern, directoryOnly := strings.CutSuffix(escapeGlobBraces(pattern), "/")
		if pattern == "" {
			continue
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		if !directoryOnly && !strings.HasSuffix(file, "/") && doublestar.MatchUnvalidated(pattern, file) {
			ignored, matchedByName = !negated, true
		} else if matchesParent(pattern, file) && (!negated || !matchedByName) {
			ignored, matchedByName = !negated, false
		}
	}
	return ignored
}

// matchesParent reports whether the doublestar pattern matches any directory in the slash path file.
func matchesParent(pattern, file string) bool {
	for directory := path.Dir(file); directory != "."; directory = path.Dir(directory) {
		// doublestar lets a/** match a itself, which git does not.
		if doublestar.MatchUnvalidated(pattern, directory) && pattern != directory+"/**" {
			return true
		}
	}
	return false
}
