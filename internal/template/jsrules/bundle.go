package jsrules

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
)

const (
	bundleName = "bundle.js"
	// exportsName is the global in which the bundle leaves its exports.
	exportsName = "__rules"
)

// A bundle is a module and its imports as one script.
type bundle struct {
	script          string
	sourceMap       *sourcemap.Consumer
	entry           string
	exportPositions map[string]diag.Pos
	files           map[string]*source.File
	labels          *labels
	limits          watchdog.Limits
	// testedGlobals holds the globals whose presence the module tests.
	testedGlobals map[string]bool

	program *goja.Program
	// stubNames are the Foundry globals that are stubbed while the module loads.
	stubNames []string
	// defersErrors is set if an error in a top-level statement is raised only when an affected value is used.
	defersErrors bool
	deferral     *deferRewriter

	// settings are those in book.toml, by "namespace.key".
	settings map[string]any
	// hookDefaults caches collectHookDefaults. collectsSettings is set in the copy of the bundle that computes it.
	hookDefaults     map[string]string
	collectsSettings bool
}

// unsupportedSyntax lists the ES2022 features that esbuild must transpile, because goja lacks them or, for **, computes
// them inexactly.
var unsupportedSyntax = map[string]bool{
	"async-generator": false, "dynamic-import": false, "for-await": false,
	"exponent-operator": false, "hashbang": false, "regexp-match-indices": false,
}

// newBundle returns nil when the diagnostics hold an error.
func newBundle(root *source.Root, module rule.Module) (*bundle, diag.List) {
	files, diagnostics := newModuleLoader(root, module)
	if files == nil {
		return nil, diagnostics
	}
	result := api.Build(api.BuildOptions{
		EntryPoints:    []string{entryName},
		Inject:         files.listInjectedModules(),
		MainFields:     []string{"module", "main"},
		Conditions:     []string{"browser", "module"},
		Plugins:        []api.Plugin{files.newPlugin()},
		Bundle:         true,
		Format:         api.FormatIIFE,
		GlobalName:     exportsName,
		Platform:       api.PlatformNeutral,
		Target:         api.ES2022,
		Supported:      unsupportedSyntax,
		KeepNames:      true,
		Outfile:        bundleName,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		LogLevel:       api.LogLevelSilent,
	})
	if diagnostics = files.collectDiagnostics(result, module.Pos); diagnostics.HasErrors() {
		return nil, diagnostics
	}
	b := &bundle{entry: files.entry, files: files.files, settings: module.Settings,
		limits:          cmp.Or(module.Limits, defaultLimits),
		exportPositions: findExports(files.listSourceFiles()), testedGlobals: map[string]bool{},
		defersErrors: files.hasAbsentModule}
	for _, output := range result.OutputFiles {
		if strings.HasSuffix(output.Path, ".map") {
			// The library rejects the source map of an empty module.
			b.sourceMap, _ = sourcemap.Parse("", output.Contents)
		} else {
			b.script = string(output.Contents)
		}
	}
	for _, testPrefix := range []string{"typeof ", "globalThis.", "window."} {
		for _, after := range strings.Split(b.script, testPrefix)[1:] {
			// In globalThis.game.settings the global is used, not tested.
			end := max(0, strings.IndexFunc(after, func(r rune) bool { return !unicode.IsLetter(r) }))
			if !strings.HasPrefix(after[end:], ".") {
				b.testedGlobals[after[:end]] = true
			}
		}
	}
	if module.Labels.Path != "" {
		var labelDiagnostics diag.List
		if b.labels, labelDiagnostics = readLabels(root, module.Labels); b.labels == nil {
			return nil, append(diagnostics, labelDiagnostics...)
		}
	}
	return b, diagnostics
}

// compile parses the script, calls mutation to modify the syntax tree, and compiles it.
func (b *bundle) compile(mutation func(*ast.Program)) error {
	tree, err := parser.ParseFile(nil, bundleName, b.script, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		return b.newSyntaxError(list[0].File, list[0].Offset, list[0].Message)
	} else if err != nil {
		return err
	}
	mutation(tree)
	if b.defersErrors {
		b.deferral = deferErrors(tree, b.collectsSettings)
	}
	rewriteUnsupportedSyntax(tree)
	b.program, err = goja.CompileAST(tree, true)
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return b.newSyntaxError(syntax.File, syntax.Offset, syntax.Message)
	}
	return err
}

func (b *bundle) newSyntaxError(script *file.File, offset int, message string) error {
	pos := b.getEntryPos()
	if script != nil {
		if original, found := b.findSourcePos(script.Position(offset)); found {
			pos = original
		}
	}
	return diag.Errorf(pos, "the JavaScript engine cannot read this: %s", message)
}

func (b *bundle) getEntryPos() diag.Pos { return diag.Start(b.entry) }

// findSourcePos maps a position in the bundle to the author's source file.
func (b *bundle) findSourcePos(at file.Position) (diag.Pos, bool) {
	if b.sourceMap == nil {
		return diag.Pos{}, false
	}
	name, _, line, column, found := b.sourceMap.Source(at.Line, at.Column-1)
	name = source.UnescapePath(name)
	return diag.Pos{File: strings.TrimPrefix(name, namespace+":"), Line: int32(line), Col: int32(column + 1)}, found &&
		!strings.HasPrefix(name, absentNamespace)
}

// getDefinitionPos returns where a rule is exported, or else the module's start.
func (b *bundle) getDefinitionPos(name string) diag.Pos {
	if pos, found := b.exportPositions[name]; found {
		return pos
	}
	return b.getEntryPos()
}

// findExports finds the position of each export by pattern matching, because esbuild does not report it. The positions
// are used only in diagnostics.
func findExports(files []*source.File) map[string]diag.Pos {
	const name = `([\pL_$][\pL\pN_$]*)`
	export := regexp.MustCompile(`export\s*\{([^{}]*)\}|` +
		`export\s+(?:default\s+)?(?:abstract\s+|async\s+)?` +
		`(?:function[\s*]+|(?:class|const\s+enum|const|let|var|enum)\s+)` + name)
	listItemPattern := regexp.MustCompile(name + `\s*(?:,|$)`)
	positions := map[string]diag.Pos{}
	for _, f := range files {
		addExport := func(from, to int) {
			if _, exists := positions[f.Text[from:to]]; !exists {
				positions[f.Text[from:to]] = f.Pos(from)
			}
		}
		for _, match := range export.FindAllStringSubmatchIndex(f.Text, -1) {
			list := match[2]
			if list < 0 {
				addExport(match[4], match[5])
				continue
			}
			for _, item := range listItemPattern.FindAllStringSubmatchIndex(f.Text[list:match[3]], -1) {
				addExport(list+item[2], list+item[3])
			}
		}
	}
	return positions
}
