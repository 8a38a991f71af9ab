package rulebook_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook"
	"rulebook/internal/doc"
)

var (
	codePattern    = regexp.MustCompile("(?ms)^ *````.*?^ *````|^ *```.*?^ *```|`[^`\n]*`")
	linkPattern    = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func TestManualLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	must(t, err)
	for _, page := range pages {
		if !strings.Contains(readFile(t, "README.md"), "]("+filepath.ToSlash(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(pages, "README.md") {
		for _, link := range linkPattern.FindAllStringSubmatch(codePattern.ReplaceAllString(readFile(t, page), ""),
			-1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasHeading(readFile(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// A page that SUMMARY.md omits gives a warning, as does a link that the site cannot follow.
func TestManualBuildsAsASite(t *testing.T) {
	out := t.TempDir()
	result, err := rulebook.BuildContext(t.Context(), "docs",
		rulebook.BuildOptions{Out: out, Formats: []string{"html"}})
	must(t, err)
	for _, diagnostic := range result.Diagnostics {
		t.Error(diagnostic)
	}
	if !strings.Contains(readFile(t, out, "docs", "glossary.html"), "Players’ edition") {
		t.Error("the glossary page lacks its text")
	}
}

func hasHeading(page, anchor string) bool {
	return slices.ContainsFunc(headingPattern.FindAllStringSubmatch(page, -1), func(heading []string) bool {
		return doc.Anchor(heading[1]) == anchor
	})
}
