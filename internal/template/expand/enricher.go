package expand

import (
	"net/url"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/enricher"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// DocumentURLPrefix starts the URL of a link to a Foundry document, until the build resolves it. The ID follows.
const DocumentURLPrefix = "https://foundry.invalid/"

// convertToMarkdown returns text, the printed form of v, as Markdown. Unless the author typed it, its Foundry enrichers
// are replaced.
func (r *executor) convertToMarkdown(n parse.Node, v value.Value, text string) string {
	segments := []enricher.Segment{{Text: text}}
	if v.Origin == doc.Computed && enricher.MayContain(text) {
		documents, _ := r.lib.rules[dataName].(rule.DocumentIndex)
		var warnings []string
		segments, warnings = enricher.Enrich(text, documents)
		for _, message := range warnings {
			warning := diag.Warnf(r.getActionPos(n), "%s [%s]", message, v.Call)
			if len(r.diagnostics) < maxErrors && !slices.Contains(r.diagnostics, warning) {
				r.diagnostics.Add(warning)
			}
		}
	}
	_, isMarkdown := v.V.(value.Markdown)
	var markdown strings.Builder
	for _, segment := range segments {
		if segment.IsGenerated || !isMarkdown {
			segment.Text = source.Mask(segment.Text)
		}
		if len(segments) == 1 {
			return segment.Text
		}
		if segment.DocumentID != "" && segment.Text != "" { // An HTML link also works inside an HTML block.
			segment.Text = `<a href="` + DocumentURLPrefix + url.QueryEscape(segment.DocumentID) + `">` + segment.Text +
				"</a>"
		}
		markdown.WriteString(segment.Text)
	}
	return markdown.String()
}
