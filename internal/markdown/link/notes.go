package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/project"
)

// normalizeNotes adds the title headings and page flow that another tool's notes or pages need as chapters.
func normalizeNotes(document *doc.Document, files Files) {
	if files.Tool != "" && !files.HasTemplates {
		addNoteTitles(document, files.Tool)
	}
	if !files.HasTemplates && document.Layout == doc.LayoutBook {
		formatTitle := newFileTitleFunc(document)
		for _, chapter := range document.Chapters {
			// A title that came from a heading is not copied, as that heading may be in a secret.
			isOwnTitle := chapter.Title == "" || len(chapter.TitleText) > 0
			isPrinted := len(document.Chapters) > 1 || chapter.Title != "" && chapter.Title != document.Title
			if chapter.NeedsTitle() && len(chapter.Blocks) > 0 && isOwnTitle && isPrinted {
				prependTitleHeading(chapter, cmp.Or(chapter.Title, formatTitle(path.Base(trimExtension(chapter.Path)))))
			}
		}
	}
	markShortNotes(document, !files.HasTemplates)
}

// addNoteTitles titles an index page after its directory. Like Obsidian, it titles a note after its file, unless the
// note starts with a heading that few other notes have.
func addNoteTitles(document *doc.Document, tool project.Tool) {
	const minSharedCount = 3
	titleCounts := map[string]int{}
	for _, chapter := range document.Chapters {
		titleCounts[chapter.Title]++
	}
	for _, chapter := range document.Chapters {
		name := path.Base(trimExtension(chapter.Path))
		isIndex := strings.TrimPrefix(name, "_") == "index"
		if isIndex && path.Dir(chapter.Path) != "." {
			name = path.Base(path.Dir(chapter.Path))
		} else if isIndex {
			name = document.Title
		}
		name = strings.TrimSpace(separateWords(name))
		heading := findLeadingHeading(chapter)
		switch {
		case chapter.Has(doc.ClassUntitled) || chapter.Has(doc.ClassPart):
		// This is the index page of a site's section.
		case len(chapter.Blocks) == 0 && (isIndex || chapter.Title != ""):
			prependTitleHeading(chapter, cmp.Or(chapter.Title, name))
		case isIndex && chapter.Title == "":
			chapter.Title = name
		case tool != project.Obsidian || len(chapter.Blocks) == 0 || len(chapter.TitleText) > 0 ||
			doc.Anchor(name) == doc.Anchor(chapter.Title):
		case heading == nil || heading.Level > 1 && titleCounts[chapter.Title] >= minSharedCount:
			prependTitleHeading(chapter, name)
		}
	}
}

// findLeadingHeading returns the heading that starts chapter, even inside a Div, or nil.
func findLeadingHeading(chapter *doc.Chapter) *doc.Heading {
	for block := range doc.SectionBlocks(chapter.Blocks) {
		heading, _ := block.(*doc.Heading)
		return heading
	}
	return nil
}

func prependTitleHeading(chapter *doc.Chapter, title string) {
	inlines := chapter.TitleText
	if len(inlines) == 0 {
		inlines = []doc.Inline{&doc.Text{Value: title, Pos: chapter.Pos}}
	}
	heading := &doc.Heading{Pos: chapter.Pos, Level: 1, ID: "chapter.title", Inlines: inlines}
	chapter.Title, chapter.TitleText, chapter.Blocks = title, nil, slices.Concat([]doc.Block{heading}, chapter.Blocks)
}

// setTopLevel shifts the heading levels of chapter so that its title has the given level.
func setTopLevel(chapter *doc.Chapter, level int) {
	if len(chapter.Blocks) > 0 && !chapter.HasTitleHeading() && !chapter.Has(doc.ClassUntitled) {
		if len(chapter.TitleText) == 0 && secret.IsInChapter(chapter) {
			chapter.Title = "" // It may have come from a heading in a secret.
		}
		prependTitleHeading(chapter, cmp.Or(chapter.Title, path.Base(trimExtension(chapter.Path))))
	}
	shift, isFirst := 0, true
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok {
			if isFirst {
				shift, isFirst = level-heading.Level, false
				heading.Level = level
			} else {
				heading.Level = min(max(heading.Level+shift, 2), 6)
			}
		}
	}
}

// markShortNotes adds doc.ClassRunOn to the chapters of document if there are many and most are short. Each main
// directory still starts a page. If changesLevels is set, the titles of run-on chapters become second-level headings.
func markShortNotes(document *doc.Document, changesLevels bool) {
	const (
		minChapterCount = 50
		maxShortLength  = 2500 // bytes of text
	)
	chapters := document.Chapters
	if len(chapters) < minChapterCount {
		return
	}
	shortCount, chapterCounts := 0, map[string]int{}
	for _, chapter := range chapters {
		length := 0
		for inline := range chapter.AllInlines() {
			if text, ok := inline.(*doc.Text); ok {
				length += len(text.Value)
			}
		}
		if length < maxShortLength {
			shortCount++
		}
		for directory := path.Dir(chapter.Path); directory != "." && directory != "/"; directory = path.Dir(directory) {
			chapterCounts[directory]++
		}
	}
	if shortCount <= len(chapters)/2 {
		return
	}
	// A main directory is the outermost one that has less than 90% of the chapters.
	findMainDirectory := func(chapter *doc.Chapter) string {
		parts := strings.Split(chapter.Path, "/")
		for i := 1; i < len(parts); i++ {
			if directory := path.Join(parts[:i]...); chapterCounts[directory] < len(chapters)*9/10 {
				return directory
			}
		}
		return ""
	}
	const minDirectorySize = 5
	for i, chapter := range chapters[1:] {
		if directory := findMainDirectory(chapter); !chapter.Has(doc.ClassPart) &&
			(directory == findMainDirectory(chapters[i]) || chapterCounts[directory] < minDirectorySize) {
			chapter.AddClass(doc.ClassRunOn)
		}
	}
	for _, chapter := range chapters {
		if changesLevels && chapter.Has(doc.ClassRunOn) {
			setTopLevel(chapter, 2)
		} else if changesLevels {
			setTopLevel(chapter, 1)
		}
	}
}
