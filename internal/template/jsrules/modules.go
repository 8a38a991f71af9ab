package jsrules

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

// namespace keeps esbuild from reading files itself, which it does only in its "file" namespace.
const namespace = "project"

// absentNamespace holds the imports that cannot be run. Each path is the specifier and the reason.
const absentNamespace = "absent"

// The virtual entry points, which the plugin resolves to files.
const entryName, setupName = "rulebook:rules", "rulebook:setup"

var loaders = map[string]api.Loader{
	".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS,
	".json": api.LoaderJSON,
}

// moduleLoader resolves and reads files for esbuild. It is safe for concurrent use.
type moduleLoader struct {
	root         *source.Root
	entry, setup string

	mu              sync.Mutex
	files           map[string]*source.File
	diagnostics     diag.List
	hasAbsentModule bool
}

func newModuleLoader(root *source.Root, module rule.Module) (*moduleLoader, diag.List) {
	m := &moduleLoader{root: root, files: map[string]*source.File{}}
	var err error
	if m.entry, err = m.canonicalizePath(module.Path); err != nil {
		return nil, diag.List{diag.From(module.Pos, err)}
	}
	if module.Setup.Path != "" {
		if m.setup, err = m.canonicalizePath(module.Setup.Path); err != nil {
			return nil, diag.List{diag.From(module.Setup.Pos, err)}
		}
	}
	return m, nil
}

// listInjectedModules returns the modules that run before the rules.
func (m *moduleLoader) listInjectedModules() []string {
	if m.setup == "" {
		return nil
	}
	return []string{setupName}
}

func (m *moduleLoader) newPlugin() api.Plugin {
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return m.resolve(build, args)
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: namespace}, m.loadFile)
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: absentNamespace}, m.loadAbsentModule)
	}}
}

var errNotCode = errors.New("is not JavaScript, TypeScript or JSON")

// canonicalizePath returns the unique name of the module at path, with symlinks resolved.
func (m *moduleLoader) canonicalizePath(path string) (string, error) {
	resolved, err := m.root.Resolve(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a directory: %w", filepath.ToSlash(path), fs.ErrNotExist)
	}
	if _, exists := loaders[strings.ToLower(filepath.Ext(resolved))]; !exists {
		return "", fmt.Errorf("%s %w", filepath.ToSlash(path), errNotCode)
	}
	top, err := m.root.Resolve(m.root.Dir)
	if err != nil {
		return "", err
	}
	relativePath, err := filepath.Rel(top, resolved)
	return filepath.ToSlash(filepath.Join(m.root.Dir, relativePath)), err
}

func (m *moduleLoader) loadFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	file, diagnostics := m.root.ReadText(args.Path, diag.Start(args.Path))
	if file != nil {
		diagnostics.Add(checkNesting(file)...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.diagnostics.Add(diagnostics...)
	if diagnostics.HasErrors() {
		return api.OnLoadResult{Contents: new(""), Loader: api.LoaderEmpty}, nil
	}
	m.files[args.Path] = file
	return api.OnLoadResult{Contents: &file.Text, Loader: loaders[strings.ToLower(filepath.Ext(args.Path))]}, nil
}

// maxNesting is the maximum bracket depth. It keeps the recursive parsers from overflowing the stack.
const maxNesting = 5000

func checkNesting(file *source.File) diag.List {
	depth := 0
	for i := range len(file.Text) {
		switch file.Text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
		if depth > maxNesting {
			return diag.List{diag.Errorf(file.Pos(i), "brackets are nested past the limit of %d", maxNesting)}
		}
	}
	return nil
}

// listSourceFiles returns the entry and then the other files, by name.
func (m *moduleLoader) listSourceFiles() []*source.File {
	files := []*source.File{m.files[m.entry]}
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if name != m.entry && filepath.Ext(name) != ".json" {
			files = append(files, m.files[name])
		}
	}
	return files
}

// collectDiagnostics returns the errors from reading and bundling. Of esbuild's warnings it keeps only duplicate keys,
// which silently discard a value.
func (m *moduleLoader) collectDiagnostics(result api.BuildResult, fallbackPos diag.Pos) diag.List {
	diagnostics := m.diagnostics
	for _, message := range result.Errors {
		diagnostics.Errorf(getMessagePos(message, fallbackPos), "%s", rewriteBundlerMessage(message.Text))
	}
	for _, message := range result.Warnings {
		if message.ID == "duplicate-object-key" && !isInPackage(getMessagePos(message, fallbackPos).File) {
			diagnostics.Warnf(getMessagePos(message, fallbackPos), "%s", message.Text)
		}
	}
	return diagnostics.Sorted()
}

func rewriteBundlerMessage(message string) string {
	if strings.HasPrefix(message, "Top-level await") {
		return "rules cannot await at the top level; import the file instead of fetching it"
	}
	return strings.ReplaceAll(message, `"`+namespace+":", `"`)
}

func getMessagePos(message api.Message, defaultValue diag.Pos) diag.Pos {
	at := message.Location
	if at == nil {
		return defaultValue
	}
	// A module imported with attributes is named "x.json with { type: 'json' }".
	name, _, _ := strings.Cut(strings.TrimPrefix(at.File, namespace+":"), " with {")
	before := at.LineText[:min(at.Column, len(at.LineText))]
	return diag.Pos{File: name, Line: int32(at.Line), Col: int32(utf8.RuneCountInString(before) + 1)}
}
