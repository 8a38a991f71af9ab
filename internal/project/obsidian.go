package project

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/source/lazy"
)

var wikilink = lazy.Regexp(`(?:^|[\s!*|(])\[\[\pL{2}[^\[\]\n]*\]\]`)

// findEnclosingVault returns the Obsidian vault that contains directory. Its paths are relative to directory.
func findEnclosingVault(directory string) site {
	vault := makeAbsolute(directory)
	for ; !isDir(filepath.Join(vault, ".obsidian")); vault = filepath.Dir(vault) {
		if vault == filepath.Dir(vault) {
			return site{}
		}
	}
	var config struct {
		StrictLineBreaks   bool
		TemplateDirectory  string `json:"folder"`
		TemplaterDirectory string `json:"templates_folder"`
	}
	for _, name := range []string{"app.json", "templates.json", "plugins/templater-obsidian/data.json"} {
		// Obsidian writes each file only once one of its settings has changed.
		data, _ := os.ReadFile(filepath.Join(vault, ".obsidian", name))
		_ = json.Unmarshal(data, &config)
	}
	var templatePrefixes []string
	for _, name := range []string{config.TemplateDirectory, config.TemplaterDirectory} {
		if relativePath, _ := findRelativePath(makeAbsolute(directory),
			filepath.Join(vault, name)); relativePath != "." {
			templatePrefixes = append(templatePrefixes, relativePath+"/")
		}
	}
	return site{
		tool: Obsidian, pageDirectory: ".", hardBreaks: !config.StrictLineBreaks,
		isExcluded: func(file string) bool {
			return strings.HasSuffix(file, ".excalidraw.md") ||
				slices.ContainsFunc(templatePrefixes, func(prefix string) bool {
					return strings.HasPrefix(file, prefix)
				})
		},
	}
}

// detectVault recognizes a vault by its wikilinks, as .obsidian is often kept out of version control.
func (f *chapterFinder) detectVault() {
	const minFileCount = 3
	if f.site.tool == "" && f.book.IsPlainMarkdown && f.wikilinkFileCount >= minFileCount {
		f.site = site{tool: Obsidian, hardBreaks: true}
		f.book.Files.Tool = Obsidian
	}
}

// isVaultResource reports whether file is an Obsidian template or an Excalidraw drawing, neither of which is a chapter.
func (f *chapterFinder) isVaultResource(file string) bool {
	return (f.book.IsPlainMarkdown || f.book.HasDialect) &&
		(f.site.tool == Obsidian && f.site.isExcluded != nil && f.site.isExcluded(file) ||
			f.getFrontMatter(file).Root.Get("excalidraw-plugin") != nil)
}
