package jsrules

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// absentGlobalName is the global function that returns a stub for an absent module. Its argument is the specifier and
// the reason, on two lines.
const absentGlobalName = "__absent"

// delegatedResolution marks a resolve request from the plugin itself, which the plugin must leave to esbuild.
type delegatedResolution struct{}

func (m *moduleLoader) resolve(build api.PluginBuild, args api.OnResolveArgs) (api.OnResolveResult, error) {
	switch {
	case args.PluginData == delegatedResolution{}:
		return api.OnResolveResult{}, nil
	case args.Kind == api.ResolveEntryPoint && strings.HasSuffix(args.Path, setupName):
		return api.OnResolveResult{Path: m.setup, Namespace: namespace}, nil
	case args.Kind == api.ResolveEntryPoint:
		return api.OnResolveResult{Path: m.entry, Namespace: namespace}, nil
	}
	// Some bundlers take options after a question mark.
	specifier, _, _ := strings.Cut(args.Path, "?")
	path, reason := filepath.Join(filepath.Dir(args.Importer), specifier), ""
	if first, _, _ := strings.Cut(specifier, "/"); first != "." && first != ".." {
		path, reason = resolvePackage(build, specifier, args)
	}
	var name string
	var err error
	if reason == "" {
		if name, err = m.findFile(path); errors.Is(err, errNotCode) {
			reason = err.Error()
		}
	}
	switch {
	case reason == "" && err == nil:
		return api.OnResolveResult{Path: name, Namespace: namespace}, nil
	case args.Kind != api.ResolveJSImportStatement:
		// An unresolved import() or require() is an error only if it runs.
		return api.OnResolveResult{External: true}, nil
	case reason != "":
		return api.OnResolveResult{Path: strconv.Quote(args.Path) + "\n" + reason, Namespace: absentNamespace}, nil
	}
	return api.OnResolveResult{}, fmt.Errorf("cannot import %q: %w", args.Path, err)
}

// resolvePackage resolves specifier to a package in node_modules or a tsconfig.json path. If that fails, it returns the
// reason.
func resolvePackage(build api.PluginBuild, specifier string, args api.OnResolveArgs) (path, reason string) {
	directory, _ := filepath.Abs(filepath.Dir(args.Importer)) // Abs fails only if there is no working directory.
	found := build.Resolve(specifier, api.ResolveOptions{
		ResolveDir: directory, Kind: args.Kind, PluginData: delegatedResolution{},
	})
	switch {
	case strings.Contains(specifier, ":"):
		return "", "rules run with no browser or Node, and cannot import Node's built-ins or a URL"
	case found.Namespace != "file" || len(found.Errors) > 0:
		return "", "it is no path of tsconfig.json and no package in node_modules, so install the project's packages"
	}
	return found.Path, ""
}

// findFile resolves path, trying the extensions and index files that an import may omit.
func (m *moduleLoader) findFile(path string) (string, error) {
	candidates := []string{path}
	if stem, found := strings.CutSuffix(path, "js"); found {
		candidates = append(candidates, stem+"ts")
	}
	for _, suffix := range []string{".ts", ".mjs", ".js", ".json", "/index.ts", "/index.mjs", "/index.js"} {
		candidates = append(candidates, path+suffix)
	}
	for _, candidate := range candidates {
		if name, err := m.canonicalizePath(candidate); !errors.Is(err, fs.ErrNotExist) {
			return name, err
		}
	}
	return "", fmt.Errorf("%s does not exist", filepath.ToSlash(path))
}

// loadAbsentModule generates a module whose every export is a stub. The stub is the prototype, because the bundler
// copies only own properties.
func (m *moduleLoader) loadAbsentModule(args api.OnLoadArgs) (api.OnLoadResult, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hasAbsentModule = true
	code := fmt.Sprintf("module.exports = Object.create(%s(%q), { __esModule: { value: true } })", absentGlobalName,
		args.Path)
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS}, nil
}

func isInPackage(path string) bool { return slices.Contains(strings.Split(path, "/"), "node_modules") }
