package build

import (
	"crypto/rand"
	"maps"
	"path/filepath"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown"
	"rulebook/internal/memo"
	"rulebook/internal/project"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/form"
	"rulebook/internal/verify/ledger"
)

// stageResult is the output of one stage for one chapter.
type stageResult[T any] struct {
	value       T
	diagnostics diag.List
}

// A library is a book's templates, with the hash of the settings, rules, data and template files that they came from.
type library struct {
	*expand.Library
	hash memo.Hash
}

// The cache keys of the stages.
type (
	expandKey struct {
		library, document memo.Hash
		name, text        string
	}
	sheetKey    struct{ library, files memo.Hash }
	parseKey    memo.Hash
	overflowKey memo.Hash
	goldenKey   memo.Hash
	libraryKey  memo.Hash
)

// An expansion is the output of one run of a chapter's templates.
type expansion struct {
	stageResult[*source.Expanded]
	// fieldsID is unique to the expansion if it has fields, which a parsed tree points to, and is otherwise "".
	fieldsID string
	// storeSolved is set if the expansion has fields, and caches it once they have been solved.
	storeSolved func()
}

// expandCached runs the templates of file, unless cache has their output for the same library. Solving a sheet modifies
// its fields according to the whole document, so the key of a chapter with fields includes getDocumentHash.
func expandCached(cache *memo.Cache, templates library, file *source.File, getDocumentHash func() memo.Hash) expansion {
	// Serial rules may keep state from one chapter to the next.
	if templates.IsSerial() {
		cache = nil
	}
	key := expandKey{library: templates.hash, name: file.Name, text: file.Text}
	result, ok := cache.Get[expansion](key)
	keyWithFields := key
	if !ok && cache != nil {
		keyWithFields.document = getDocumentHash()
		result, ok = cache.Get[expansion](keyWithFields)
	}
	if ok {
		return result
	}
	if result.value, result.diagnostics = templates.Expand(file); result.value == nil {
		return result
	}
	isCacheable := !result.diagnostics.HasErrors() && !result.value.Uses.ReadsSources
	if len(result.value.Uses.Fields) > 0 {
		if result.fieldsID = rand.Text(); isCacheable {
			solved := result
			result.storeSolved = func() { cache.Put(keyWithFields, solved) }
		}
	} else if isCacheable {
		cache.Put(key, result)
	}
	return result
}

// hashDocumentSources returns the hash of the name and the chapter files of planned.
func hashDocumentSources(snapshot *source.Snapshot, root *source.Root, planned project.Document) memo.Hash {
	var paths []string
	for _, chapter := range planned.Chapters {
		path, _ := root.Resolve(chapter.File) // Reading the chapter reports the error.
		paths = append(paths, path)
	}
	return memo.NewHasher().AddString(planned.Meta.Name).AddHash(snapshot.HashFiles(paths)).Sum()
}

// LoadGolden parses the golden files of a document, unless the same content is cached. The result must not be modified.
func (b *Book) LoadGolden(documentName string) (*ledger.Golden, error) {
	read, cache := ledger.NewDirectoryReader(*b.Plan.Root, b.Plan.GoldenDir()), b.builder.Cache
	if cache == nil {
		return ledger.Load(read, documentName)
	}
	var paths []string
	for _, suffix := range []string{ledger.FiguresSuffix, ledger.TablesSuffix, ledger.MarkdownSuffix} {
		paths = append(paths, filepath.Join(b.Plan.GoldenDir(), documentName+suffix))
	}
	key := goldenKey(b.builder.Snapshot.HashFiles(paths))
	if golden, ok := cache.Get[*ledger.Golden](key); ok {
		return golden, nil
	}
	golden, err := ledger.Load(read, documentName)
	if golden != nil {
		cache.Put(key, golden)
	}
	return golden, err
}

// loadGoldenFigures is LoadGolden for a caller that needs only the figures. It returns nil on an error.
func (b *Book) loadGoldenFigures(documentName string) (golden *ledger.Golden) {
	if b.builder.Cache != nil {
		golden, _ = b.LoadGolden(documentName)
	}
	if golden == nil {
		golden, _ = ledger.LoadFigures(ledger.NewDirectoryReader(*b.Plan.Root, b.Plan.GoldenDir()), documentName)
	}
	return golden
}

// newLibraryCached parses the shared templates, unless cache has a library with the same hash. The result is a copy.
func newLibraryCached(
	cache *memo.Cache, hash memo.Hash, parse func() (*expand.Library, diag.List),
) (*expand.Library, diag.List) {
	result := cache.GetOrCompute(libraryKey(hash), func() (parsed stageResult[*expand.Library]) {
		parsed.value, parsed.diagnostics = parse()
		return parsed
	})
	if result.value == nil {
		return nil, result.diagnostics
	}
	return new(*result.value), result.diagnostics
}

// newOverflowKey returns the cache key of the layout of document.
func newOverflowKey(book *design.Book, document *doc.Document) overflowKey {
	hasher := memo.NewHasher().AddHash(book.Hash).AddString(book.Title, document.Name, document.Title, document.Stamp)
	for _, chapter := range document.Chapters {
		hasher.AddHash(chapter.Hash)
	}
	return overflowKey(hasher.Sum())
}

// solveCached tabulates the fields of document. It calls no rule if the files that declare them are unchanged.
func solveCached(
	cache *memo.Cache, templates library, files []*source.File, document *doc.Document, declared []*form.Declaration,
) diag.List {
	if templates.IsSerial() {
		cache = nil
	}
	hasher := memo.NewHasher()
	for _, file := range files {
		hasher.AddString(file.Name, file.Text)
	}
	key := sheetKey{templates.hash, hasher.Sum()}
	previous, _ := cache.Get[[]*form.Declaration](key)
	diagnostics := form.Solve(document, declared, previous, templates.Rules, templates.Locale)
	if len(diagnostics) == 0 {
		cache.Put(key, declared)
	}
	return diagnostics
}

// parseCached returns a tree that the caller may modify, with its Hash set if cache is not nil. Its Text nodes are
// shared with the cache unless text has marks. A chapter that depends on other files is always parsed again.
func parseCached(
	cache *memo.Cache, text *source.Expanded, fieldsID, path string, files *project.BookDirectory,
	options markdown.Options,
) (*doc.Chapter, diag.List) {
	if cache == nil {
		result := markdown.ParseFile(text, path, files, options)
		return result.Chapter, result.Diagnostics
	}
	hash := memo.NewHasher().AddHash(hashParserInput(text, options)).
		AddString(fieldsID, path, string(files.Tool)).AddBool(files.HasTemplates).Sum()
	result, isCached := cache.Get[markdown.Result](parseKey(hash))
	if !isCached {
		result = markdown.ParseFile(text, path, files, options)
		result.Chapter.Hash = memo.NewHasher().AddHash(hash).AddString(result.FileInputs...).Sum()
		if len(result.FileInputs) > 0 {
			return result.Chapter, result.Diagnostics
		}
		cache.Put(parseKey(hash), result)
	}
	return memo.Clone(result.Chapter, func(pointer any) bool {
		switch pointer.(type) {
		case *doc.Figure, *doc.Field:
			return true
		case *doc.Text:
			return len(text.Uses.Marks) == 0
		}
		return false
	}), result.Diagnostics
}

// spanHasher adds spans to a hash. Files and traces are shared by many spans, so each is added once and then
// referred to by its index.
type spanHasher struct {
	*memo.Hasher
	indexes map[any]int
}

func hashParserInput(text *source.Expanded, options markdown.Options) memo.Hash {
	h := spanHasher{memo.NewHasher(), map[any]int{}}
	h.addLocale(options.Locale)
	h.AddString(text.Markdown).AddBool(options.HardBreaks)
	for _, span := range text.Spans {
		h.AddInt(span.Start, span.Offset).AddBool(span.Printed, span.Figure != nil)
		if h.addReference(span.File) {
			h.AddString(span.File.Name, span.File.Text)
		}
		if figure := span.Figure; figure != nil {
			h.AddString(figure.Call, figure.DocumentID).AddInt(int(figure.Origin), int(figure.Kind))
			h.AddBool(figure.Localized)
			h.addTrace(figure.Trace)
		}
	}
	return h.Sum()
}

// addReference adds the index of pointer, and reports whether pointer is new, so that its content must follow.
func (h spanHasher) addReference(pointer any) (isNew bool) {
	index, ok := h.indexes[pointer]
	if !ok {
		index = len(h.indexes)
		h.indexes[pointer] = index
	}
	h.AddInt(index)
	return !ok
}

func (h spanHasher) addTrace(trace *doc.Trace) {
	if h.AddBool(trace != nil); trace == nil || !h.addReference(trace) {
		return
	}
	h.AddString(trace.Name, trace.Type).AddInt(int(trace.Kind), len(trace.Inputs)).AddBool(trace.Receiver != nil)
	if trace.Receiver != nil {
		h.addOperand(*trace.Receiver)
	}
	for _, input := range trace.Inputs {
		h.addOperand(input)
	}
}

func (h spanHasher) addOperand(operand doc.Operand) {
	h.AddString(operand.Name, operand.Text)
	h.addTrace(operand.Trace)
}

func (h spanHasher) addLocale(l locale.Locale) {
	h.AddString(l.Lang)
	for _, key := range slices.Sorted(maps.Keys(l.Overrides)) {
		for _, category := range slices.Sorted(maps.Keys(l.Overrides[key])) {
			h.AddString(key, category, l.Overrides[key][category])
		}
	}
}

// hashLinkedChapters extends each chapter's Hash, which covers the parser's input, with all that the later stages
// took from other files: its title and classes, heading levels, link targets and images.
func hashLinkedChapters(book *doc.Book) {
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			hasher := memo.NewHasher().AddHash(chapter.Hash).AddInt(len(chapter.Blocks)).AddString(chapter.Classes...)
			hasher.AddString(chapter.Path, chapter.Slug, chapter.Title, string(document.Layout))
			for block := range chapter.AllBlocks() {
				if heading, ok := block.(*doc.Heading); ok {
					hasher.AddInt(heading.Level).AddString(heading.ID)
				}
			}
			for inline := range chapter.AllInlines() {
				hashLinkedInline(hasher, inline)
			}
			chapter.Hash = hasher.Sum()
		}
	}
}

func hashLinkedInline(hasher *memo.Hasher, inline doc.Inline) {
	var asset *doc.Asset
	switch node := inline.(type) {
	case *doc.Image:
		asset = node.Asset
		hasher.AddString(node.URL).AddBool(asset != nil)
	case *doc.NoteRef:
		hasher.AddInt(node.Note.Number)
	case *doc.Link:
		asset = node.Handout
		hasher.AddString(node.URL, doc.Plain(node.Inlines)).AddBool(node.Broken, asset != nil, node.Target != nil)
		if target := node.Target; target != nil {
			hasher.AddString(target.Document.Name, target.Document.Title, target.Chapter.Path, target.Chapter.Title)
			if hasher.AddBool(target.Heading != nil); target.Heading != nil {
				hasher.AddString(target.Heading.ID, doc.Plain(target.Heading.Inlines))
			}
		}
	}
	if asset != nil {
		hasher.AddString(asset.Name, asset.Path).AddHash(asset.Digest)
	}
}
