package link

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project/asset"
)

// imageLoader loads each image file once, however many Images refer to it.
type imageLoader struct {
	files       Files
	byLocation  map[string]*imageFile
	imageFiles  []*imageFile
	diagnostics diag.List
}

type imageFile struct {
	// location is a file path or a data: URL.
	location string
	images   []*doc.Image
	asset    *doc.Asset
	err      error
}

func newImageLoader(files Files) *imageLoader {
	return &imageLoader{files: files, byLocation: map[string]*imageFile{}}
}

func (l *imageLoader) addImage(image *doc.Image, chapter *doc.Chapter) {
	_, diagnostics := asset.ParseSize(image)
	l.diagnostics.Add(diagnostics...)
	location := image.URL
	file, _ := splitURL(image.URL)
	switch {
	case asset.IsEmbedded(image.URL):
	case isWebURL(image.URL):
		l.diagnostics.Warnf(image.Pos,
			"%s is never fetched, so a link replaces it; save the image in the book's directory", image.URL)
		return
	case isRemote(image.URL):
		l.diagnostics.Errorf(image.Pos, "%s leads outside the project; name an image by its path from the chapter",
			image.URL)
		return
	case file == "":
		l.diagnostics.Errorf(image.Pos, "this image names no file")
		return
	default:
		location = filepath.Join(l.files.Dir, resolveChapterPath(chapter, file))
	}
	if l.byLocation[location] == nil {
		l.byLocation[location] = &imageFile{location: location}
		l.imageFiles = append(l.imageFiles, l.byLocation[location])
	}
	l.byLocation[location].images = append(l.byLocation[location].images, image)
}

func isWebURL(rawURL string) bool {
	rawURL = strings.ToLower(rawURL)
	return strings.HasPrefix(rawURL, "https://") || strings.HasPrefix(rawURL, "http://") ||
		strings.HasPrefix(rawURL, "//")
}

func (l *imageLoader) loadAll() diag.List {
	parallel.For(len(l.imageFiles), func(i int) {
		p := l.imageFiles[i]
		p.asset, p.err = l.readAsset(p.location)
	})
	byPath := map[string]*doc.Asset{}
	for _, p := range l.imageFiles {
		if p.err != nil {
			hint := l.suggestFileName(p)
			for _, image := range p.images {
				l.diagnostics.Errorf(image.Pos, "%v%s", p.err, hint)
			}
			continue
		}
		if byPath[p.asset.Path] == nil {
			byPath[p.asset.Path] = p.asset
			for _, feature := range p.asset.UnsupportedFeatures {
				l.diagnostics.Warnf(p.images[0].Pos, "%s is shown without %s", p.asset.Name, feature)
			}
		}
		for _, image := range p.images {
			if image.Asset = byPath[p.asset.Path]; p.asset.WithSecrets != nil {
				image.Asset, image.PublicAsset = p.asset.WithSecrets, image.Asset
			}
		}
	}
	return l.diagnostics
}

func (l *imageLoader) readAsset(location string) (*doc.Asset, error) {
	if !asset.IsEmbedded(location) {
		return asset.Load(l.files.Root, location)
	}
	return asset.DecodeEmbedded(location)
}

// suggestFileName returns a hint that names a similar file in the directory of p, if p does not exist.
func (l *imageLoader) suggestFileName(p *imageFile) string {
	if !errors.Is(p.err, fs.ErrNotExist) || len(l.diagnostics) > maxSuggestions {
		return ""
	}
	directory, err := l.files.Root.Resolve(filepath.Dir(p.location))
	if err != nil {
		return ""
	}
	entries, _ := os.ReadDir(directory) // An unreadable directory has no suggestions.
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return diag.Suggest(filepath.Base(p.location), names)
}

// markInlineImages sets InlineWithText on each image in textRun that shares its line with text.
func markInlineImages(textRun []doc.Inline) {
	var images []*doc.Image
	hasText := false
	endLine := func() {
		for _, image := range images {
			image.InlineWithText = hasText
		}
		images, hasText = nil, false
	}
	// The iterator yields an image's alt text after it, which is not on the line.
	altInlineCount := 0
	for inline := range doc.Inlines(textRun) {
		if altInlineCount > 0 {
			altInlineCount--
			continue
		}
		switch n := inline.(type) {
		case *doc.Image:
			images = append(images, n)
			for range doc.Inlines(n.Alt) {
				altInlineCount++
			}
		case *doc.Text:
			hasText = hasText || strings.TrimSpace(n.Value) != ""
		case *doc.LineBreak:
			endLine()
		}
	}
	endLine()
}
