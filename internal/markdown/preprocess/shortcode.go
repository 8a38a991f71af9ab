package preprocess

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
)

var (
	// boxShortcodes are the names that Hugo's themes give to a sidebar.
	boxShortcodes = strings.Fields("hint notice alert callout admonition note tip info warning details expand tab")
	// commentShortcodes are the names of those that publish nothing of their content.
	commentShortcodes = strings.Fields("comment hide hidden draft todo")
)

// shortcode is one tag, {{< name arguments >}} or {{% name arguments %}}.
type shortcode struct {
	start, stop     int
	name, arguments string
	isClosing       bool
	// isPaired is set on both tags of a shortcode that has content, and end is the offset after the closing one.
	isPaired bool
	end      int
}

// findShortcodes returns the tags of f in order, with their pairs matched.
func findShortcodes(f *file) (tags []shortcode) {
	openIndexes := map[string][]int{}
	for start := f.findNext(f.getBodyStart(), "{{"); start >= 0; start = f.findNext(start+1, "{{") {
		rest := f.Markdown[start+len("{{"):]
		if strings.IndexAny(rest, "<%") != 0 || f.isLiteral(start, project.Hugo) {
			continue
		}
		content, _, isClosed := strings.Cut(rest[1:], strings.Replace(rest[:1], "<", ">", 1)+"}}")
		if !isClosed {
			break
		}
		tag := shortcode{start: start, stop: start + len(content) + len("{{<>}}")}
		content, tag.isClosing = strings.CutPrefix(strings.TrimSpace(content), "/")
		tag.name, tag.arguments = syntax.CutWhile(strings.TrimSpace(content), func(r rune) bool { return r > ' ' })
		if open := openIndexes[tag.name]; !tag.isClosing && !strings.HasSuffix(content, "/") {
			openIndexes[tag.name] = append(open, len(tags))
		} else if tag.isClosing && len(open) > 0 {
			opening := &tags[open[len(open)-1]]
			opening.isPaired, opening.end, tag.isPaired = true, tag.stop, true
			openIndexes[tag.name] = open[:len(open)-1]
		}
		tags, start = append(tags, tag), tag.stop-1
	}
	return tags
}

// expandShortcodes expands Hugo's shortcodes for links, figures and boxes. Any other is replaced by its content.
func expandShortcodes(f *file) {
	if !containsAny(f.Markdown, "{{<", "{{%") {
		return
	}
	for _, tag := range findShortcodes(f) {
		arguments, name := parseArguments(tag.arguments), strings.ToLower(tag.name)
		isBox := syntax.IsSecretName(name) || slices.Contains(boxShortcodes, name)
		switch {
		case tag.start < f.copiedOffset:
		case tag.isClosing && strings.HasPrefix(name, "*"): // {{</* name */>}} prints a shortcode.
			f.replace(tag.start, tag.stop,
				strings.NewReplacer("/*", "", "*/", "").Replace(f.Markdown[tag.start:tag.stop]))
		case name == "ref", name == "relref":
			f.replace(tag.start, tag.stop, strings.ReplaceAll(cmp.Or(arguments[""], arguments["path"]), " ", "%20"))
		case name == "figure" && !tag.isClosing:
			f.replace(tag.start, tag.stop, formatTag("img", "src", arguments["src"], "alt", arguments["alt"],
				"title", cmp.Or(arguments["caption"], arguments["title"]), "width", arguments["width"],
				"class", arguments["class"]))
		case isBox && tag.isPaired:
			prefix, _ := f.getLinePrefix(tag.start)
			blankLine := "\n" + prefix + "\n" + prefix
			f.replace(tag.start, tag.stop, blankLine+formatBoxTag(tag, arguments)+blankLine)
		case syntax.IsSecretName(name):
			f.Errorf(tag.start, "the shortcode %s has no matching tag, so the extent of the secret is unknown",
				tag.name)
		case name == "mermaid" && tag.isPaired:
			f.warnf(tag.start, "a mermaid diagram cannot be drawn, so it is left out; export it as an SVG image")
			f.remove(tag.start, tag.end)
		case slices.Contains(commentShortcodes, name) && tag.isPaired:
			f.remove(tag.start, tag.end)
		case name == "comment" && !tag.isClosing && !strings.HasSuffix(tag.arguments, "/"):
			f.warnf(tag.start, "this comment is never closed, so all that follows it is left out")
			f.remove(tag.start, len(f.Markdown))
		default:
			f.warnf(tag.start,
				"only Hugo can run the shortcode %s, so it is left out, but for any text that it encloses",
				tag.name)
			f.remove(tag.start, tag.stop)
		}
	}
}

func formatBoxTag(tag shortcode, arguments map[string]string) string {
	if tag.isClosing {
		return "</div>"
	}
	class := cmp.Or(arguments["type"], arguments["style"], arguments["color"], arguments[""], tag.name)
	title := arguments["title"]
	if tag.name == "details" || tag.name == "expand" || tag.name == "tab" {
		class, title = "note", cmp.Or(title, arguments["summary"], arguments[""])
	}
	if syntax.IsSecretName(tag.name) || syntax.IsSecretName(class) {
		class = "secret"
	} else if !slices.Contains(strings.Fields("tip info important warning caution danger"), class) {
		class = "note"
	}
	return formatTag("div", "class", class, "data-title", title)
}

// formatTag returns an HTML start tag. The attributes alternate names and values, and empty values are omitted.
func formatTag(name string, attributes ...string) string {
	tag := "<" + name
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			tag += " " + pair[0] + `="` + html.EscapeString(RemoveComments(pair[1])) + `"`
		}
	}
	return tag + ">"
}
