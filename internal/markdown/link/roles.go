package link

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// assignChapterRoles adds the classes for front matter, back matter and parts. It must run before untitled chapters are
// titled after their files.
func assignChapterRoles(document *doc.Document) {
	if document.Layout != doc.LayoutBook {
		return
	}
	isFrontMatter := slices.ContainsFunc(document.Chapters, func(c *doc.Chapter) bool { return c.Title != "" })
	for _, chapter := range document.Chapters {
		if title := findOnlyTitle(chapter); title != nil {
			for _, class := range [...]string{
				doc.ClassFront, doc.ClassBack, doc.ClassBackCover, doc.ClassPart, doc.ClassUnlisted,
			} {
				if title.Has(class) {
					chapter.AddClass(class)
				}
			}
		}
		if chapter.Title == "" && (chapter.Has(doc.ClassFront) || isFrontMatter && isCentered(chapter)) ||
			chapter.Has(doc.ClassBackCover) {
			chapter.AddClass(doc.ClassUntitled)
		}
		if isFrontMatter && chapter.Title == "" && chapter.Has(doc.ClassUntitled) && !chapter.Has(doc.ClassBackCover) &&
			!chapter.Has(doc.ClassBack) {
			chapter.AddClass(doc.ClassFront)
		}
		isFrontMatter = isFrontMatter && chapter.Has(doc.ClassFront)
	}
}

// findOnlyTitle returns the first heading of chapter if it is the only one of level 1, or else nil.
func findOnlyTitle(chapter *doc.Chapter) (title *doc.Heading) {
	for block := range doc.SectionBlocks(chapter.Blocks) {
		if h, ok := block.(*doc.Heading); ok {
			if (h.Level == 1) == (title != nil) {
				return nil
			} else if title == nil {
				title = h
			}
		}
	}
	return title
}

func isCentered(chapter *doc.Chapter) bool {
	return len(chapter.Blocks) > 0 && !slices.ContainsFunc(chapter.Blocks, func(b doc.Block) bool {
		return !doc.GetAttrs(b).Has(doc.ClassCenter)
	})
}

var numberedFileName = regexp.MustCompile(`^(0\d{0,2}[-_. ]+|\d{1,3}[-_]+)(\pL.*)`)

// newFileTitleFunc returns a function that derives a title from a file stem. If the files of document are numbered,
// "00-credits" becomes "Credits".
func newFileTitleFunc(document *doc.Document) func(stem string) string {
	isNumbered := len(document.Chapters) > 1 && slices.ContainsFunc(document.Chapters, func(c *doc.Chapter) bool {
		return strings.HasPrefix(path.Base(c.Path), "0")
	})
	return func(stem string) string {
		match := numberedFileName.FindStringSubmatch(stem)
		if match == nil || !isNumbered {
			return stem
		}
		return source.Capitalize(separateWords(match[2]))
	}
}

// separateWords replaces the hyphens and underscores in name with spaces, unless it already has spaces.
func separateWords(name string) string {
	if strings.Contains(name, " ") {
		return name
	}
	return strings.NewReplacer("-", " ", "_", " ").Replace(name)
}
