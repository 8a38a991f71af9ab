// Package look loads a book's built-in and user-defined stylesheets.
package look

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/templates/looks"
)

// baseName is the stylesheet that precedes every look.
const baseName = "base"

// ListNames lists the built-in looks, the default first.
func ListNames() []design.Style {
	names := []design.Style{design.DefaultLook().Style}
	files, _ := fs.Glob(looks.Files, "*.css") // The pattern is valid.
	for _, file := range files {
		if name := design.Style(strings.TrimSuffix(file, ".css")); name != baseName && name != names[0] {
			names = append(names, name)
		}
	}
	return names
}

// ListStylesheets returns the stylesheets of l in cascade order.
func ListStylesheets(l design.Look) []*css.Stylesheet {
	stylesheets := []*css.Stylesheet{getCachedBuiltin(baseName, design.Look{}), getCachedBuiltin(l.Style, l)}
	if l.CSS != nil {
		stylesheets = append(stylesheets, l.CSS)
	}
	return stylesheets
}

// builtinCache holds the built-in stylesheets, by name, accent and overridden variables.
var builtinCache sync.Map

// getCachedBuiltin returns a built-in stylesheet without the variables that l overrides. A test asserts that none has
// errors.
func getCachedBuiltin(name design.Style, l design.Look) *css.Stylesheet {
	key := [3]string{string(name), l.Accent.Hex(), strings.Join(l.OverriddenVariables, " ")}
	if stylesheet, ok := builtinCache.Load(key); ok {
		return stylesheet.(*css.Stylesheet)
	}
	stylesheet, _ := LoadBuiltin(name, l.Accent)
	css.WalkRules(stylesheet.Rules, func(rule *css.Rule) {
		if isRootRule(rule) {
			rule.Declarations = slices.DeleteFunc(rule.Declarations, func(d css.Declaration) bool {
				return d.Name == "--accent" || slices.Contains(l.OverriddenVariables, d.Name)
			})
		}
	})
	stored, _ := builtinCache.LoadOrStore(key, stylesheet)
	return stored.(*css.Stylesheet)
}

// LoadBuiltin parses a built-in stylesheet, without overrides.
func LoadBuiltin(name design.Style, accent design.Color) (*css.Stylesheet, diag.List) {
	l := loader{fileSource: embeddedFiles{}}
	stylesheet := l.parseStylesheet(string(name)+".css", diag.Pos{})
	l.loadFiles(stylesheet, accent)
	return stylesheet, l.diagnostics
}

type embeddedFiles struct{}

func (embeddedFiles) readBytes(name string) ([]byte, error) {
	return looks.Files.ReadFile(path.Clean(name))
}

func (e embeddedFiles) readText(name string, pos diag.Pos) (string, diag.List) {
	data, err := e.readBytes(name)
	if err != nil {
		return "", diag.List{diag.From(pos, err)}
	}
	return string(data), nil
}

func (e embeddedFiles) loadImage(name string) (*doc.Asset, error) {
	data, err := e.readBytes(name)
	if err != nil {
		return nil, err
	}
	return asset.Decode(name, data)
}

func isRootRule(rule *css.Rule) bool {
	selector := rule.Prelude.String()
	return rule.AtKeyword == "" && (selector == ":root" || selector == "html")
}

// findAccent returns the color of --accent in the root rule of stylesheet, or else accent.
func findAccent(stylesheet *css.Stylesheet, accent design.Color) design.Color {
	for _, rule := range stylesheet.Rules {
		for _, d := range rule.Declarations {
			if d.Name == "--accent" && len(d.Values) == 1 && isRootRule(rule) {
				if c, ok := d.Values[0].ParseColor(css.Black); ok {
					accent = design.Color{R: c.R, G: c.G, B: c.B}
				}
			}
		}
	}
	return accent
}

// FindBuiltinAccent returns the default accent color of the built-in look name.
func FindBuiltinAccent(name design.Style) design.Color {
	l := loader{fileSource: embeddedFiles{}}
	return findAccent(l.parseStylesheet(string(name)+".css", diag.Pos{}), design.DefaultLook().Accent)
}
