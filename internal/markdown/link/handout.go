package link

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/source"
)

// handoutExtensions lists the file types that a link publishes. None can run a script on the site, and none is a book's
// source or data.
var handoutExtensions = strings.Fields(".pdf .png .jpg .jpeg .gif .webp .svg .txt .docx .xlsx .odt .ods .epub .zip " +
	".mp3 .ogg .wav .m4a .mp4 .webm")

// loadHandout returns the asset for file, or nil if its type is not published or it is hidden.
func (l *linker) loadHandout(file string) (*doc.Asset, error) {
	extension := strings.ToLower(path.Ext(file))
	if !slices.Contains(handoutExtensions, extension) && (extension != ".csv" || l.files.HasTemplates) ||
		strings.Contains("/"+strings.ReplaceAll(file, "../", ""), "/.") {
		return nil, nil
	}
	if l.files.IsHidden(file) {
		return nil, nil
	}
	if existing := l.handouts[file]; existing != nil {
		return existing, nil
	}
	diskPath := filepath.Join(l.files.Dir, file)
	if extension == ".svg" {
		return asset.Load(l.files.Root, diskPath) // Loading sanitizes the SVG.
	}
	data, err := l.files.Root.ReadBytes(diskPath)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(data)
	size, read := len(data), func() ([]byte, error) { return l.files.Root.ReadBytes(diskPath) }
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, extension) {
		image, err := asset.Load(l.files.Root, diskPath) // Loading removes the metadata.
		if err != nil {
			return nil, err
		}
		size, read = image.Bytes, image.Read
	}
	l.handouts[file] = &doc.Asset{
		Name: file, Bytes: size, Digest: digest, Read: read,
		Path: "handouts/" + source.DistinctSlug(trimExtension(path.Base(file)), "handout") + "-" +
			hex.EncodeToString(digest[:4]) + extension,
	}
	return l.handouts[file], nil
}

// resolveFileLink resolves link to file, which is not a chapter. writtenPath is the path as the author wrote it.
func (l *linker) resolveFileLink(link *doc.Link, file, writtenPath string) diag.List {
	var err error
	if link.Handout, err = l.loadHandout(file); err != nil {
		return diag.List{diag.Warnf(link.Pos, "%v, so only the link's text is kept", err).WithCode("unpublished-link")}
	} else if link.Handout == nil {
		return diag.List{diag.Warnf(link.Pos,
			"%s is not a chapter of this book, so it is not published and only the link's text is kept",
			strings.TrimPrefix(writtenPath, "/")).
			WithCode("unpublished-link")}
	}
	return nil
}
