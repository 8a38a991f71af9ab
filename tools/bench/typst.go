package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
)

// typstPreamble matches Rulebook's page. By default Typst tags its PDF, and hyphenates justified text.
const typstPreamble = `#set page(paper: "a4", columns: 2, margin: 18mm, numbering: "1")
#set text(size: 10pt)
#set par(justify: true)
#show figure: set block(breakable: true)
#let horizontalrule = line(length: 100%)
`

// convertToTypst writes book.typ from chapters, with a table of contents. It is not timed.
func convertToTypst(directory string, chapters []string) error {
	command := []string{
		"pandoc", "--from", "markdown-citations-tex_math_dollars-yaml_metadata_block+rebase_relative_paths",
		"--to", "typst", "--output", "body.typ", "--",
	}
	if _, _, err := runCommand(directory, append(command, chapters...)...); err != nil {
		return err
	}
	body, err := os.ReadFile(filepath.Join(directory, "body.typ"))
	if err != nil {
		return err
	}
	text := append([]byte(typstPreamble+"#outline(depth: 2)\n"), removeDeadLinks(body)...)
	return os.WriteFile(filepath.Join(directory, "book.typ"), text, 0o644)
}

var labelLinkPattern = regexp.MustCompile(`#link\((<[^>]+>)\)`)

// removeDeadLinks keeps only the text of each link to an HTML anchor, since pandoc drops the anchor and Typst would
// fail.
func removeDeadLinks(body []byte) []byte {
	labels := labelLinkPattern.ReplaceAll(body, nil)
	return labelLinkPattern.ReplaceAllFunc(body, func(link []byte) []byte {
		if bytes.Contains(labels, labelLinkPattern.FindSubmatch(link)[1]) {
			return link
		}
		return []byte("#")
	})
}
