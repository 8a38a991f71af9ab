package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/source/metadata"
)

const summaryName = "SUMMARY.md"

// readMdBookConfig returns the [book] table of an mdBook book.toml, or nil.
func readMdBookConfig(files *siteFiles) *metadata.Node {
	file, _ := files.readText(configName) // An invalid file is reported when it is read as a Rulebook book.toml.
	if file == nil {
		return nil
	}
	config, _ := metadata.Parse(file.Text, metadata.TOML)
	return config.Get("book")
}

// readMdBookSite recognizes a site by its SUMMARY.md, as mdBook needs no book.toml.
func readMdBookSite(files *siteFiles) site {
	config := readMdBookConfig(files)
	pageDirectory := cmp.Or(config.Get("src").String(), "src")
	file, diagnostics := files.readText(path.Join(pageDirectory, summaryName))
	if files.index.diagnostics.Add(diagnostics...); file == nil {
		return site{}
	}
	entries, proseLineCount := parseSummary(file.Text)
	if config == nil && len(entries) <= proseLineCount {
		return site{}
	}
	listed := map[string]bool{}
	for _, entry := range entries {
		listed[source.FoldName(entry.path)] = true
	}
	return site{
		tool: MdBook, title: config.Get("title").String(), pageDirectory: pageDirectory,
		isUnpublished: func(file string) bool {
			page, inside := cutDirectory(file, pageDirectory)
			return inside && isMarkdown(page) && !listed[source.FoldName(page)]
		},
	}
}

// summaryEntry is a link to a chapter, at a byte offset of SUMMARY.md.
type summaryEntry struct {
	path   string
	offset int
}

var (
	summaryLink = lazy.Regexp(`^(?:[-*+]\s+|\d+[.)]\s+)?\[.*\]\(<?([^#]*?)>?(?:#.*?)?(?: "[^"]*")?\)`)
	htmlComment = lazy.Regexp(`(?s)<!--.*?(?:-->|$)`)
)

// parseSummary returns the links of an mdBook or GitBook SUMMARY.md, and counts the lines that are prose.
func parseSummary(text string) (entries []summaryEntry, proseLineCount int) {
	text = htmlComment().ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Repeat(" ", len(comment))
	})
	offset := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		match := summaryLink().FindStringSubmatch(trimmed)
		if match != nil && isMarkdown(match[1]) && !strings.Contains(match[1], "://") {
			entries = append(entries, summaryEntry{path.Join(".", source.UnescapePath(match[1])), offset})
		} else if match == nil && strings.Trim(trimmed, "-") != "" && trimmed[0] != '#' {
			proseLineCount++
		}
		offset += len(line)
	}
	return entries, proseLineCount
}

// applySummary returns the files that the book's SUMMARY.md lists, in its order. found is false if there is no such
// file. Outside mdBook, one that is mostly prose is an ordinary chapter.
func (f *chapterFinder) applySummary(files []string) (listed []string, found bool) {
	if !slices.Contains(f.listMarkdown("."), summaryName) {
		return nil, false
	}
	file, _ := f.book.Files.ReadText(summaryName, f.book.Pos) // Its errors are reported when it is read as a chapter.
	if file == nil {
		return nil, false
	}
	entries, proseLineCount := parseSummary(file.Text)
	if len(entries) <= proseLineCount && f.site.tool != MdBook {
		return nil, false
	}
	unlisted := map[string]string{}
	for _, name := range files {
		unlisted[source.FoldName(name)] = name
	}
	delete(unlisted, source.FoldName(summaryName))
	for _, entry := range entries {
		if name, ok := unlisted[source.FoldName(entry.path)]; ok {
			listed = append(listed, name)
			delete(unlisted, source.FoldName(name))
		} else if !f.book.Files.Exists(entry.path) {
			f.diagnostics.Warnf(file.Pos(entry.offset), "there is no chapter %s%s", entry.path,
				diag.Suggest(entry.path, files))
		}
	}
	for _, name := range unlisted {
		f.diagnostics.Warnf(f.newChapter(name, diag.Pos{}).NamedAt, "%s does not list this file, so it is no chapter",
			summaryName)
	}
	return listed, true
}
