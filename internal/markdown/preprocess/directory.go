package preprocess

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

// Limits on the files that one chapter includes or embeds.
const (
	maxIncludeDepth  = 4
	maxIncludedBytes = source.MaxTextSize
)

// Directory gives the parse of one chapter access to the book's other files.
type Directory struct {
	files *project.BookDirectory
	Tool  project.Tool
	// Inputs records every result that Directory has returned. Equal Markdown with equal Inputs parses equally.
	Inputs []string

	locatedPaths  map[[2]string]string
	settings      *metadata.Node
	openPaths     []string
	includedBytes int
}

// NewDirectory returns the Directory for the chapter at path in files.
func NewDirectory(files *project.BookDirectory, path string) *Directory {
	return &Directory{files: files, Tool: files.Tool, openPaths: []string{path}, locatedPaths: map[[2]string]string{}}
}

func (d *Directory) recordInput(result string, found bool) (string, bool) {
	d.Inputs = append(d.Inputs, result)
	return result, found
}

// Locate resolves target, a path in the file at origin.
func (d *Directory) Locate(origin, target string) (path string, found bool) {
	key := [2]string{origin, target}
	if _, isCached := d.locatedPaths[key]; !isCached {
		d.locatedPaths[key], _ = d.recordInput(d.files.LocateFile(origin, target))
	}
	return d.locatedPaths[key], d.locatedPaths[key] != ""
}

// FindByName resolves name, as in a wikilink in the file at origin. The empty name is origin itself.
func (d *Directory) FindByName(origin, name string) (path string, found bool) {
	if name == "" {
		return origin, true
	}
	return d.recordInput(d.files.FindByName(origin, name))
}

// ReadSettings parses the TOML file name in the book's directory or the nearest one above it. It returns nil on
// failure,
// which loading the project has reported.
func (d *Directory) ReadSettings(name string) *metadata.Node {
	const maxLevels = 4
	for level := 0; d.settings == nil && level < maxLevels; level++ {
		if file, _ := d.files.ReadText(strings.Repeat("../", level)+name, diag.Pos{}); file != nil {
			d.recordInput(file.Text, true)
			d.settings, _ = metadata.Parse(file.Text, metadata.TOML)
		}
	}
	return d.settings
}

// Include reads the file at path, which is named at pos, and calls use with it. It omits a draft, with a warning.
// ok is false if the file is unreadable, is already being included, or exceeds a limit.
func (d *Directory) Include(path string, pos diag.Pos, use func(*source.File)) (diagnostics diag.List, ok bool) {
	if len(d.openPaths) > maxIncludeDepth || slices.Contains(d.openPaths, path) || d.includedBytes > maxIncludedBytes {
		return nil, false
	}
	included, readErrors := d.files.ReadText(path, pos)
	if included == nil {
		d.recordInput(readErrors[0].Message, false)
		diagnostics.Warnf(pos, "%s", readErrors[0].Message)
		return diagnostics, false
	}
	d.recordInput(included.Text, true)
	frontMatter, err := metadata.ParseFrontMatter(included.Text)
	switch syntaxError, isInvalid := errors.AsType[*metadata.Error](err); {
	case frontMatter.IsDraft():
		diagnostics.Warnf(pos, "%s is a draft, so it is left out", path)
	case isInvalid:
		diagnostics.Errorf(included.Pos(syntaxError.Offset), "%v", err)
	default:
		d.openPaths, d.includedBytes = append(d.openPaths, path), d.includedBytes+len(included.Text)
		use(included)
		d.openPaths = d.openPaths[:len(d.openPaths)-1]
	}
	return diagnostics, true
}

// IsHidden reports whether the site generator that the book was written for would not publish the file at path.
func (d *Directory) IsHidden(path string) bool {
	isHidden := d.files.IsHidden(path)
	d.recordInput(strconv.FormatBool(isHidden), isHidden)
	return isHidden
}
