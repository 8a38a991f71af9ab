package look

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
)

// A fileSource reads a stylesheet and the files that it references.
type fileSource interface {
	readText(name string, namedAt diag.Pos) (string, diag.List)
	readBytes(name string) ([]byte, error)
	loadImage(name string) (*doc.Asset, error)
}

type projectFiles struct{ *source.Root }

func (p projectFiles) readBytes(name string) ([]byte, error)     { return p.ReadBytes(name) }
func (p projectFiles) loadImage(name string) (*doc.Asset, error) { return asset.Load(p.Root, name) }

func (p projectFiles) readText(name string, pos diag.Pos) (string, diag.List) {
	file, diagnostics := p.ReadText(name, pos)
	if file == nil {
		return "", diagnostics
	}
	return file.Text, diagnostics
}

// Load sets l.CSS to the stylesheet at name, with its imports, images and fonts.
func Load(l *design.Look, root *source.Root, name string, namedAt diag.Pos) diag.List {
	loader := loader{fileSource: projectFiles{root}}
	l.CSS = loader.parseStylesheet(filepath.ToSlash(name), namedAt)
	l.ExactInks = loader.replaceDeviceCMYK(l.CSS)
	l.Accent = findAccent(l.CSS, l.Accent)
	loader.loadFiles(l.CSS, l.Accent)
	return loader.diagnostics
}

type loader struct {
	fileSource
	// parsedNames lists the stylesheets parsed so far.
	parsedNames []string
	diagnostics diag.List
}

func (l *loader) parseStylesheet(name string, namedAt diag.Pos) *css.Stylesheet {
	if slices.Contains(l.parsedNames, name) {
		l.diagnostics.Errorf(namedAt, "%s is imported already", name)
		return &css.Stylesheet{}
	}
	l.parsedNames = append(l.parsedNames, name)
	text, diagnostics := l.readText(name, namedAt)
	stylesheet, parseDiagnostics := css.Parse(name, text)
	l.diagnostics.Add(append(diagnostics, parseDiagnostics...)...)
	stylesheet.Rules = l.inlineImports(stylesheet.Rules)
	return stylesheet
}

// inlineImports replaces each @import in rules with the imported rules.
func (l *loader) inlineImports(rules []*css.Rule) (all []*css.Rule) {
	for _, rule := range rules {
		switch {
		case rule.AtKeyword == "charset":
		case rule.AtKeyword != "import":
			rule.Rules = l.inlineImports(rule.Rules)
			all = append(all, rule)
		case len(rule.Prelude) == 0 || rule.Prelude[0].Kind != css.URL && rule.Prelude[0].Kind != css.String:
			l.diagnostics.Errorf(rule.Pos, `@import needs a file's name, as in @import "tables.css";`)
		default:
			if name, ok := l.resolveURL(rule.Prelude[0]); ok && len(rule.Prelude) == 1 {
				all = append(all, l.parseStylesheet(name, rule.Pos).Rules...)
			} else if ok {
				all = append(all, &css.Rule{Pos: rule.Pos, AtKeyword: "media", Prelude: rule.Prelude[1:],
					Rules: l.parseStylesheet(name, rule.Pos).Rules})
			}
		}
	}
	return all
}

// resolveURL returns the path of reference, relative to the stylesheet that contains it.
func (l *loader) resolveURL(reference css.Value) (string, bool) {
	name, _, _ := strings.Cut(strings.ReplaceAll(reference.Text, `\`, "/"), "?")
	name, _, _ = strings.Cut(name, "#")
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	switch {
	case strings.HasPrefix(name, "//") || strings.HasPrefix(name, "http:") || strings.HasPrefix(name, "https:"):
		l.diagnostics.Warnf(reference.Pos,
			"%.100s is on the web, and is left out; save the file beside this stylesheet, and name that",
			reference.Text)
	case name == "" || strings.HasPrefix(name, "/") || strings.Contains(name, ":"):
		l.diagnostics.Errorf(reference.Pos,
			"%.100q is not a file of the project; give a path relative to this stylesheet, such as images/paper.png",
			reference.Text)
	default:
		return path.Join(path.Dir(reference.Pos.File), name), true
	}
	return "", false
}

// loadFiles loads the target of each url(), and removes the declarations whose files cannot be loaded.
func (l *loader) loadFiles(stylesheet *css.Stylesheet, accent design.Color) {
	files := map[string]*doc.Asset{}
	css.WalkRules(stylesheet.Rules, func(rule *css.Rule) {
		rule.Declarations = slices.DeleteFunc(rule.Declarations, func(d css.Declaration) (isMissing bool) {
			d.Values.Walk(func(v *css.Value) {
				if v.IsFunction("image-set") || v.IsFunction("-webkit-image-set") {
					for i := range v.Args {
						if arg := &v.Args[i]; arg.Kind == css.String {
							arg.Kind = css.URL // In image-set a string is a URL.
						}
					}
				}
				if v.Kind == css.URL && !strings.HasPrefix(v.Text, "#") {
					key := v.Pos.File + "\x00" + v.Text
					if files[key] == nil {
						files[key] = l.loadAsset(*v, rule.AtKeyword == "font-face", accent)
					}
					v.File, isMissing = files[key], isMissing || files[key] == nil
				}
			})
			return isMissing
		})
	})
}

func (l *loader) loadAsset(reference css.Value, isFont bool, accent design.Color) (file *doc.Asset) {
	var err error
	if asset.IsEmbedded(reference.Text) {
		if file, err = asset.DecodeEmbedded(reference.Text); isFont {
			err = errors.New("a font must be a file beside the stylesheet, not a data: URL")
		}
	} else if name, ok := l.resolveURL(reference); ok && isFont {
		file, err = l.loadFont(name)
	} else if ok {
		file, err = l.loadImage(name)
	}
	if err == nil && file != nil && file.IsSVG() {
		file, err = substituteAccent(file, accent)
	}
	if err != nil {
		l.diagnostics.Add(diag.From(reference.Pos, err))
		return nil
	}
	return file
}

// substituteAccent replaces var(--accent) in svgImage, as an SVG image cannot inherit variables from the page.
func substituteAccent(svgImage *doc.Asset, accent design.Color) (*doc.Asset, error) {
	variable := []byte("var(--accent)")
	data, err := svgImage.Read()
	if err != nil || !bytes.Contains(data, variable) {
		return svgImage, err
	}
	return asset.Decode(svgImage.Name, bytes.ReplaceAll(data, variable, []byte(accent.Hex())))
}

// loadFont loads a font as an asset, with a content hash in its path.
func (l *loader) loadFont(name string) (*doc.Asset, error) {
	data, err := l.readBytes(name)
	if err != nil {
		return nil, err
	}
	extension, digest := strings.ToLower(path.Ext(name)), sha256.Sum256(data)
	stem := source.Slug(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	return &doc.Asset{
		Name: name, Path: fmt.Sprintf("fonts/%s-%x.%s", stem, digest[:4], source.Slug(extension)),
		MediaType: "font/" + strings.TrimPrefix(extension, "."), Digest: digest, Bytes: len(data),
		Read: func() ([]byte, error) { return data, nil },
	}, nil
}
