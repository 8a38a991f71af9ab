package markdown

import (
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/markdown/mdtest"
)

// specDeviations lists, by reason, the examples of CommonMark 0.31.2 that parse differently in a chapter.
var specDeviations = map[string][]int{
	"a chapter may open with front matter":            {98},
	"a mark between numbers is arithmetic":            {358},
	"four underscores or more are a blank to fill in": {428, 459, 461, 467, 470},
	"a bare address is a link, as on GitHub":          {610, 613, 614},
	"a comment, a declaration or a processing instruction prints nothing": {
		179, 181, 182, 183, 184, 185, 310, 311, 627, 628, 629, 630, 631,
	},
	"scripts and styles are left out": {172, 174, 175, 178, 180},
	"a tag that holds nothing, or closes nothing, prints nothing": {
		21, 31, 151, 153, 154, 166, 478, 479, 616, 618, 625, 632, 633, 645, 646,
	},
	"a tag that is unknown or unfinished is text, or gives up its content": {
		150, 156, 157, 158, 164, 173, 203, 493, 526, 538, 615, 617, 619,
	},
	"a wrapper gives up its content, and loose text is a paragraph": {
		152, 155, 159, 161, 162, 168, 176, 177, 186, 187, 188, 190, 191,
	},
	"raw HTML is translated, and written anew": {
		148, 149, 160, 163, 165, 167, 170, 171, 189, 192, 193, 346, 477, 496,
	},
}

var (
	quoteStraightener = strings.NewReplacer("“", "&quot;", "”", "&quot;", "″", "&quot;", "‘", "'", "’", "'", "′", "'",
		"–", "--", "—", "---", "…", "...")
	imageBlockPattern = regexp.MustCompile(`<figure class="picture">(<img .*?) ` +
		`/>\n(?:<figcaption>(.*)</figcaption>\n)?</figure>`)
)

// normalizeHTML reverts two features that have their own tests: smart punctuation, and the figure around an image
// block.
func normalizeHTML(html string) string {
	html = imageBlockPattern.ReplaceAllString(html, `<p>$1 title="$2" /></p>`)
	return quoteStraightener.Replace(strings.ReplaceAll(html, ` title=""`, ""))
}

func TestCommonMarkExamples(t *testing.T) {
	t.Parallel()
	reasons := map[int]string{}
	for reason, numbers := range specDeviations {
		for _, number := range numbers {
			reasons[number] = reason
		}
	}
	examples := mdtest.ReadSpecExamples(t)
	for _, example := range examples {
		chapter, _ := parseText(example.Markdown)
		actual, expected := normalizeHTML(mdtest.FormatTree(chapter)), normalizeHTML(example.HTML)
		switch reason := reasons[example.Number]; {
		case actual != expected && reason == "":
			t.Errorf("example %d: %q\n got %q\nexpected %q", example.Number, example.Markdown, actual, expected)
		case actual == expected && reason != "":
			t.Errorf("example %d is as specified, but is listed under %q", example.Number, reason)
		}
	}
	t.Logf("%d of %d examples are as specified", len(examples)-len(reasons), len(examples))
}
