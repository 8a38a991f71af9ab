package foundry

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"rulebook/internal/source/lazy"
	"rulebook/internal/source/markup"
	"rulebook/internal/verify/rolltable"
	"rulebook/internal/write/fragment"
)

// linkTag is a placeholder element that addEnrichers replaces with a link. An author's text is escaped, so it cannot
// produce this tag.
const linkTag = "content-link"

func formatLinkElement(uuid, label string) string {
	return "<" + linkTag + fragment.FormatAttr("uuid", uuid) + fragment.FormatAttr("label", label) + "/>"
}

// addEnrichers converts the links and dice in markup to Foundry's enricher syntax. Foundry matches enrichers in
// complete text nodes, so an author's text that resembles one is escaped at the same granularity.
func addEnrichers(markup string) string {
	var b strings.Builder
	tokens, noRollDepth := html.NewTokenizer(strings.NewReader(markup)), 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			writeText(&b, string(tokens.Text()), noRollDepth == 0)
			continue
		}
		raw, token := string(tokens.Raw()), tokens.Token()
		if token.Data == linkTag {
			writeLink(&b, token.Attr)
			continue
		}
		b.WriteString(raw)
		if noRollElements[token.Data] && kind == html.StartTagToken {
			noRollDepth++
		} else if noRollElements[token.Data] && kind == html.EndTagToken {
			noRollDepth--
		}
	}
	return b.String()
}

// noRollElements lists the elements in which dice notation stays text.
var noRollElements = map[string]bool{
	"a": true, "code": true, "th": true, "caption": true, "h1": true, "h2": true, "h3": true, "h4": true, "h5": true,
	"h6": true,
}

func writeText(b *strings.Builder, text string, rolls bool) {
	copied := 0
	if rolls {
		for _, m := range rolltable.FindDice(text) {
			if roll := formatFormula(m.Dice); roll != "" {
				fmt.Fprintf(b, "%s[[/r %s]]{%s}", escapeEnrichers(text[copied:m.Start]), markup.Escape(roll),
					markup.Escape(labelBraces.Replace(text[m.Start:m.End])))
				copied = m.End
			}
		}
	}
	b.WriteString(escapeEnrichers(text[copied:]))
}

// labelBraces replaces braces with their full-width forms, because } would end a label.
var labelBraces = strings.NewReplacer("{", "｛", "}", "｝")

func writeLink(b *strings.Builder, attributes []html.Attribute) {
	fmt.Fprintf(b, "@UUID[%s]", attributes[0].Val)
	if len(attributes) > 1 {
		fmt.Fprintf(b, "{%s}", escapeEnrichers(labelBraces.Replace(attributes[1].Val)))
	}
}

const wordJoiner = "\u2060"

var commandStart = lazy.Regexp(`([@&]\w+)\[`)

// escapeEnrichers escapes text as HTML, and inserts a word joiner into "@UUID[", "[[" and similar sequences, for which
// Foundry has no escape.
func escapeEnrichers(text string) string {
	if strings.Contains(text, "[") {
		text = commandStart().ReplaceAllString(text, "${1}"+wordJoiner+"[")
		for strings.Contains(text, "[[") {
			text = strings.ReplaceAll(text, "[[", "["+wordJoiner+"[")
		}
		// A roll may follow.
		if strings.HasSuffix(text, "[") {
			text += wordJoiner
		}
	}
	return markup.Escape(text)
}
