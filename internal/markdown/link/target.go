package link

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
)

// maxSuggestions bounds the searches for a similar name, each of which is linear in the number of names.
const maxSuggestions = 200

// linker resolves links to their targets.
type linker struct {
	book  *doc.Book
	files Files
	// targetsByPath maps each normalized path and note alias to the starts of its chapters.
	targetsByPath map[string][]doc.Target
	// Anchors are indexed on first use.
	chapterAnchors  map[*doc.Chapter]anchorIndex
	documentAnchors map[*doc.Document]anchorIndex
	handouts        map[string]*doc.Asset
	suggestionCount int
}

func newLinker(book *doc.Book, files Files) *linker {
	l := &linker{
		book: book, files: files, targetsByPath: map[string][]doc.Target{}, handouts: map[string]*doc.Asset{},
		chapterAnchors: map[*doc.Chapter]anchorIndex{}, documentAnchors: map[*doc.Document]anchorIndex{},
	}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			key := normalizePathKey(chapter.Path)
			l.targetsByPath[key] = append(l.targetsByPath[key], doc.Target{Document: document, Chapter: chapter})
		}
	}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			for _, alias := range chapter.NoteAliases {
				if key := normalizePathKey(alias); l.targetsByPath[key] == nil {
					l.targetsByPath[key] = []doc.Target{{Document: document, Chapter: chapter}}
				}
			}
		}
	}
	return l
}

// normalizePathKey maps combat, combat.md and combat.html to the same key.
func normalizePathKey(file string) string {
	file = source.FoldName(file)
	if extension := path.Ext(file); extension == ".md" || extension == ".markdown" || extension == ".html" {
		return trimExtension(file)
	}
	return file
}

// isRemote reports whether a URL has a scheme or a host. One letter before a
// colon is a Windows drive.
func isRemote(rawURL string) bool {
	scheme, _, found := strings.Cut(rawURL, ":")
	return strings.HasPrefix(rawURL, "//") || found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\#? `)
}

// splitURL returns the file and anchor of a local URL, without percent-encoding.
func splitURL(rawURL string) (file, anchor string) {
	file, anchor, _ = strings.Cut(rawURL, "#")
	file, _, _ = strings.Cut(file, "?")
	return strings.ReplaceAll(source.UnescapePath(file), `\`, "/"), source.UnescapePath(anchor)
}

// resolveChapterPath returns file, which is relative to chapter, as a path relative to the book's directory.
func resolveChapterPath(chapter *doc.Chapter, file string) string {
	if relativePath, ok := strings.CutPrefix(file, "/"); ok {
		return path.Clean(relativePath)
	}
	return path.Join(path.Dir(chapter.Path), file)
}

func (l *linker) resolveLink(link *doc.Link, document *doc.Document, chapter *doc.Chapter) diag.List {
	if isRemote(link.URL) {
		return nil
	}
	if link.URL == "" {
		link.Broken = true
		return diag.List{diag.Warnf(link.Pos, "broken link: it has no target").WithCode("broken-link")}
	}
	file, anchor := splitURL(link.URL)
	target := doc.Target{Document: document, Chapter: chapter}
	if file != "" {
		var found bool
		if target, found = l.findChapter(resolveChapterPath(chapter, file), document); !found {
			located, exists := l.files.LocateFile(chapter.Path, file)
			if target, found = l.findChapter(cmp.Or(located, path.Join(".", file)), document); !found {
				if link.Broken = true; exists {
					return l.resolveFileLink(link, located, file)
				}
				return diag.List{l.newBrokenLinkWarning(link, chapter, file)}
			}
		}
	}
	if anchor != "" {
		matches := l.getChapterAnchors(target).find(anchor)
		if len(matches) == 0 && file == "" {
			matches = l.getDocumentAnchors(document).find(anchor)
			if len(matches) > 1 {
				link.Broken = true
				return diag.List{diag.Warnf(link.Pos, "#%s is in both %s and %s; put the chapter's file before the #",
					anchor, matches[0].Chapter.Path, matches[1].Chapter.Path).WithCode("broken-anchor")}
			}
		}
		if len(matches) == 0 && anchor != "top" {
			link.Broken = true
			return diag.List{l.newBrokenAnchorWarning(link, target.Chapter, anchor)}
		}
		if len(matches) > 0 {
			target = matches[0]
		}
	}
	link.Target = &target
	return nil
}

// findChapter returns the chapter at file, preferring the copy in the document origin. A directory resolves to its
// README or index.
func (l *linker) findChapter(file string, origin *doc.Document) (doc.Target, bool) {
	for _, candidate := range []string{
		file, path.Join(file, "readme"), path.Join(file, "index"), path.Join(file, "_index"),
	} {
		if candidates := l.targetsByPath[normalizePathKey(candidate)]; len(candidates) > 0 {
			ownIndex := slices.IndexFunc(candidates, func(t doc.Target) bool { return t.Document == origin })
			return candidates[max(ownIndex, 0)], true
		}
	}
	return doc.Target{}, false
}

func (l *linker) newBrokenLinkWarning(link *doc.Link, chapter *doc.Chapter, file string) diag.Diagnostic {
	hint := ""
	if l.suggestionCount++; l.suggestionCount <= maxSuggestions {
		hint = l.suggestChapter(chapter, file)
	}
	return diag.Warnf(link.Pos, "broken link: there is no chapter %s%s", strings.TrimPrefix(file, "/"),
		hint).WithCode("broken-link")
}

func (l *linker) suggestChapter(origin *doc.Chapter, file string) string {
	var existing []string
	for _, document := range l.book.Documents {
		for _, chapter := range document.Chapters {
			relative, err := filepath.Rel(path.Dir(origin.Path), chapter.Path)
			if err != nil {
				continue
			}
			relative = filepath.ToSlash(relative)
			if normalizePathKey(path.Base(relative)) == normalizePathKey(path.Base(file)) {
				return diag.Suggest(relative, []string{relative}) // The name matches, but the directory does not.
			}
			existing = append(existing, relative)
		}
	}
	return diag.Suggest(file, existing)
}

func (l *linker) newBrokenAnchorWarning(link *doc.Link, chapter *doc.Chapter, anchor string) diag.Diagnostic {
	hint := ""
	if l.suggestionCount++; l.suggestionCount <= maxSuggestions {
		hint = diag.Suggest(anchor, slices.Collect(maps.Keys(l.chapterAnchors[chapter].exact)))
	}
	return diag.Warnf(link.Pos, "broken link: %s has no heading #%s%s", chapter.Path, anchor,
		hint).WithCode("broken-anchor")
}
