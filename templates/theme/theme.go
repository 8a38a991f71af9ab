// Package theme holds the site's page templates, styles and scripts. A
// project's own files in templates/theme override those of the same name.
package theme

import "embed"

//go:embed *.html *.css *.js
var files embed.FS

// ReadFiles returns a copy of the embedded files, by name.
func ReadFiles() map[string][]byte {
	byName := map[string][]byte{}
	entries, _ := files.ReadDir(".") // Reading embedded files cannot fail.
	for _, entry := range entries {
		byName[entry.Name()], _ = files.ReadFile(entry.Name())
	}
	return byName
}

// ReadLookupScript returns lookup.js as a classic script, for the PDF's form.
func ReadLookupScript() []byte {
	script, _ := files.ReadFile("lookup.js") // Reading embedded files cannot fail.
	script, _ = StripModuleSyntax(script)
	return script
}

// Styles lists the stylesheets in the order in which they are concatenated.
var Styles = []string{
	"base.css", "frame.css", "prose.css", "picture.css", "table.css", "cover.css",
	"screen.css", "deck.css", "search.css", "card.css", "fields.css", "print.css",
}

// Scripts lists the ES modules of the site's bundle, in the order in which they run. Their top-level names are unique.
var Scripts = []string{
	"words.js", "dom.js", "button.js", "scheme.js", "contents.js", "frames.js", "card.js", "figures.js", "face.js",
	"odds.js",
	"roll.js", "roll-table.js", "lookup.js", "characters.js", "fields.js", "fields-file.js", "calculator.js",

	"fold.js", "rank.js", "spelling.js", "excerpt.js", "search.js", "offline.js",
}

// Scripts that are not in the bundle.
const (
	// Early runs in each page's head, before anything is drawn.
	Early = "early.js"
	// Worker is the service worker.
	Worker = "worker.js"
)
