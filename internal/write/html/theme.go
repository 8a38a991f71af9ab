package html

import (
	"bytes"
	"cmp"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/write"
	"rulebook/internal/write/stylesheet"
	"rulebook/templates/theme"
)

// assetDirectory contains the stylesheet, the scripts and the search index.
const assetDirectory = "site"

// resourceExtensions identify the theme's fonts and images, which a stylesheet may reference.
var resourceExtensions = []string{".woff2", ".woff", ".ttf", ".otf", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp",
	".avif", ".ico"}

// siteTheme is the embedded theme with the project's overrides and additions.
type siteTheme struct {
	// directory is the project's theme directory.
	directory string
	files     map[string][]byte
	// additions are the sorted names of the files that only the project has.
	additions []string
	// userScripts are the scripts that the project adds or replaces.
	userScripts []string
	// aliases maps each undeclared name in theme.RenamedFunctions that those scripts need to the declared one.
	aliases   map[string]string
	templates *template.Template
}

func loadTheme(dir string, userDefined map[string][]byte) (*siteTheme, diag.List) {
	s := &siteTheme{directory: cmp.Or(dir, "templates/theme"), files: theme.ReadFiles(), templates: template.New("")}
	builtIn := s.listFiles(".html")
	var diagnostics diag.List
	for _, name := range slices.Sorted(maps.Keys(userDefined)) {
		embedded, overrides := s.files[name]
		if !overrides {
			s.additions = append(s.additions, name)
		}
		if !overrides || !bytes.Equal(userDefined[name], embedded) {
			text, found := checkThemeFile(path.Join(s.directory, name), userDefined[name])
			diagnostics.Add(found...)
			s.files[name] = text
			if strings.EqualFold(path.Ext(name), ".js") {
				s.userScripts = append(s.userScripts, name)
			}
		}
	}
	if len(s.userScripts) > 0 && !diagnostics.HasErrors() {
		diagnostics.Add(s.linkScripts()...)
	}
	for _, name := range s.listFiles(".html") {
		if _, err := s.templates.New(name).Parse(string(s.files[name])); err != nil {
			diagnostics.Add(convertTemplateError(s.directory, name, err))
		}
	}
	for _, name := range s.listAddedFiles(".html") {
		if !s.isUsed(name) {
			diagnostics.Warnf(diag.Start(path.Join(s.directory, name)), "no template uses this file%s",
				diag.Suggest(name, builtIn))
		}
	}
	return s, diagnostics
}

// isUsed reports whether a template that the project added is called, or defines others.
func (s *siteTheme) isUsed(name string) bool {
	return bytes.Contains(s.files[name], []byte("define")) ||
		slices.ContainsFunc(s.listFiles(".html"), func(other string) bool {
			return bytes.Contains(s.files[other], []byte(name))
		})
}

// listFiles returns the files with any of the extensions, in order of name.
func (s *siteTheme) listFiles(extensions ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool {
		return !slices.Contains(extensions, strings.ToLower(path.Ext(name)))
	})
}

// listAddedFiles returns the files with an extension that only the project has.
func (s *siteTheme) listAddedFiles(extension string) []string {
	return slices.DeleteFunc(s.listFiles(extension), func(name string) bool {
		return !slices.Contains(s.additions, name)
	})
}

// bundleStyles concatenates the stylesheets, and returns the assets that look references. The project's additions come
// last in the theme's cascade layer, so they take precedence in it.
func (s *siteTheme) bundleStyles(look design.Look) ([]byte, []*doc.Asset) {
	layer := func(start string, names []string) string {
		for _, name := range names {
			start += "\n" + string(s.files[name])
		}
		return "@layer " + stylesheet.ThemeLayer + " {\n" + start + "\n}\n"
	}
	userDefined := stylesheet.BuildForSite(look, "../")
	return []byte(layer(formatLookProperties(look)+formatCodeColors(), theme.Styles) + userDefined.Text +
		layer("", s.listAddedFiles(".css"))), userDefined.Files
}

// listResources returns the theme's fonts and images, for the stylesheet's directory.
func (s *siteTheme) listResources() []write.File {
	var files []write.File
	for _, name := range s.listFiles(resourceExtensions...) {
		files = append(files, newSiteFile(name, s.files[name]))
	}
	return files
}

// execute runs the template called name with data. size is the initial capacity of the output buffer.
func (s *siteTheme) execute(name string, data any, size int) ([]byte, diag.List) {
	out := bytes.NewBuffer(make([]byte, 0, size))
	if err := s.templates.ExecuteTemplate(out, name, data); err != nil {
		return nil, diag.List{convertTemplateError(s.directory, name, err)}
	}
	return out.Bytes(), nil
}
