package project

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
)

const maxPanels = 100

var (
	documentNamePattern = regexp.MustCompile(`^[\pL\pN]([\pL\pN\pM _.-]{0,78}[\pL\pN\pM])?$`)
	// reservedNamePattern matches the names of the site's own files, and Windows device names.
	reservedNamePattern = regexp.MustCompile(`^(index|search|images|foundry|con|prn|aux|nul|com\d|lpt\d)$`)
)

// A configReader reads book.toml.
type configReader struct {
	*loader
	design *designReader
}

func newConfigReader(l *loader) *configReader { return &configReader{l, &designReader{l}} }

// readConfig reports whether the file could be read as TOML.
func (r *configReader) readConfig(file string) bool {
	text, diagnostics := r.book.Root.ReadText(file, r.book.Pos)
	r.diagnostics.Add(diagnostics...)
	if text == nil {
		return false
	}
	if err := text.CheckConflictMarkers(); err != nil {
		r.diagnostics.Add(diag.From(r.book.Pos, err))
		return false
	}
	top := parseTOML(text, &r.diagnostics)
	if top == nil {
		return false
	}
	r.book.KeyPositions = top.positions
	r.readMetadata(top)
	r.readWords(top)
	r.readRules(top)
	r.readData(top)
	r.readDialect(top)
	look := top.readTable("look")
	if look != nil {
		r.book.Design.Look = r.design.readLook(look)
	} else if _, present := top.values["look"]; present {
		top.errorf("look", `look must be a section: [look], then keys such as style = "official"`)
	}

	// Read the top-level page settings on their own, so that they are validated even if every document is a screen.
	bookPrint := r.design.readPrintSettings(doc.LayoutBook, top, nil)
	var inherited Strictness
	r.readStrictness(top, &inherited)
	tables := top.readTableArray("document")
	for _, t := range tables {
		r.readDocument(top, t, inherited)
	}
	r.assignDefaultChapters(tables)
	if len(tables) == 0 {
		r.addDefaultDocument(r.chapters.listAllChapters(r.book.Pos), bookPrint, inherited)
	}
	r.book.ValidKeys = listValidKeys(r.book, top)
	for _, t := range append(tables, top, look) {
		if t != nil {
			t.rejectUnknownKeys(r.book.ValidKeys)
		}
	}
	r.checkDerivedFileNames(top)
	r.chapters.warnOfUnlisted()
	return true
}

// listValidKeys returns the keys of each section of book.toml, by reading empty tables into a scratch book.
func listValidKeys(book *Book, top *configTable) map[string][]string {
	scratch := newLoader(
		&Book{Dir: book.Dir, Root: book.Root, Design: design.Design{Prints: map[string]*design.Print{}}})
	newTable := func() *configTable { return &configTable{positions: top.positions, diagnostics: &scratch.diagnostics} }
	reader, look, document := newConfigReader(scratch), newTable(), newTable()
	reader.design.readLook(look)
	reader.readDocument(newTable(), document, Strictness{})
	return map[string][]string{"": top.knownKeys, "look": look.knownKeys, "document": document.knownKeys}
}

func (r *configReader) readMetadata(top *configTable) {
	meta := &r.book.Meta
	for key, target := range map[string]*string{
		"title": &meta.Title, "subtitle": &meta.Subtitle, "author": &meta.Author,
		"description": &meta.Description, "edition": &meta.Edition,
	} {
		readSingleLine(top, key, target)
	}
	title, present := top.values["title"]
	if _, isText := title.(string); !present || isText && meta.Title == "" {
		top.errorf("title", `book.toml needs a title, such as title = "My Game"`)
	}
	var lang string
	if top.readString("lang", &lang) {
		if tag, err := language.Parse(lang); err == nil {
			meta.Lang = tag.String()
		} else {
			top.errorf("lang", `lang must be a language tag such as "en-GB", not %q`, lang)
		}
	}
	for key, target := range map[string]*Reference{"cover": &r.book.Cover, "back_cover": &r.book.BackCover} {
		var imagePath string
		if top.readString(key, &imagePath) {
			*target = Reference{Name: r.resolvePath(imagePath), Pos: top.getPosition(key)}
		}
	}
}

// readSingleLine reads the string at key, and collapses its whitespace and control characters to single spaces.
func readSingleLine(t *configTable, key string, target *string) {
	if t.readString(key, target) {
		*target = strings.Join(strings.FieldsFunc(*target, func(r rune) bool { return r <= ' ' }), " ")
	}
}

func (r *configReader) readRules(top *configTable) {
	var rules string
	if top.readString("rules", &rules) {
		switch strings.ToLower(path.Ext(rules)) {
		case ".mjs", ".js", ".cjs", ".ts", ".mts":
			r.book.Module = Reference{Name: r.resolvePath(rules), Pos: top.getPosition("rules")}
		default:
			r.book.Game = Reference{Name: rules, Pos: top.getPosition("rules")}
		}
	}
	r.readModuleKeys(top)
	for _, literal := range top.readStrings("literals") {
		r.book.Literals = append(r.book.Literals, literal.text)
	}
}

func (r *configReader) readData(top *configTable) {
	for _, named := range top.readStrings("data") {
		file := r.resolvePath(named.text)
		if _, err := r.book.Root.Resolve(file); err != nil {
			r.diagnostics.Add(diag.From(named.pos, err))
		} else {
			r.book.SharedData = append(r.book.SharedData, file)
		}
	}
}

func (r *configReader) readStrictness(t *configTable, s *Strictness) {
	t.readBool("strict", &s.Strict)
	t.readBool("strict_inputs", &s.Inputs)
	if t.readBool("strict_words", &s.Words) && s.Words {
		s.Strict = true
		if meta := &r.book.Meta; !meta.Locale().IsEnglish() {
			r.diagnostics.Warnf(t.getPosition("strict_words"),
				"strict_words knows only English number words, and this book's lang is %q; only digits are checked "+
					"in it", meta.Lang)
		}
	}
}

func (r *configReader) readDocument(top, t *configTable, inherited Strictness) {
	d := Document{Meta: doc.Document{Pos: t.getPosition(""), Layout: doc.LayoutBook}, Strictness: inherited}
	r.readDocumentName(t, &d.Meta.Name)
	readSingleLine(t, "title", &d.Meta.Title)
	d.Meta.Title = cmp.Or(d.Meta.Title, r.book.Meta.Title)
	readChoice(t, "layout", &d.Meta.Layout, doc.LayoutBook, doc.LayoutScreen, doc.LayoutCards)
	page := new(r.design.readPrintSettings(d.Meta.Layout, top, t))
	r.book.Design.Prints[d.Meta.Name] = page
	isScreen := d.Meta.Layout == doc.LayoutScreen
	t.readCount("panels", maxPanels, &page.Panels)
	page.PanelsPos = t.getPosition("panels")
	if page.Panels > 0 && !isScreen {
		t.errorf("panels", `panels needs layout = "screen"`)
	}
	for key, layout := range map[string]doc.Layout{"card": doc.LayoutCards, "backs": doc.LayoutCards,
		"print": doc.LayoutBook, "spine": doc.LayoutBook, "printer": doc.LayoutBook, "binding": doc.LayoutBook,
		"color_profile": doc.LayoutBook, "cover_spread": doc.LayoutBook, "isbn": doc.LayoutBook} {
		if _, present := t.lookUp(key); present && d.Meta.Layout != layout {
			t.errorf(key, "%s needs layout = %q", key, layout)
		}
	}
	d.Stamp = isScreen
	t.readBool("stamp", &d.Stamp)
	t.readBool("secret", &d.Secret)
	onSite := true
	t.readBool("site", &onSite)
	d.OffSite = !onSite
	r.readStrictness(t, &d.Strictness)

	patterns := t.readStrings("chapters")
	switch _, listed := t.values["chapters"]; {
	case !listed: // assignDefaultChapters needs the other documents.
	case len(patterns) == 0:
		t.errorf("chapters", "chapters must name at least one file")
	default:
		d.Chapters = r.chapters.matchChapters(patterns)
	}
	r.book.Documents = append(r.book.Documents, d)
}

func (r *configReader) readDocumentName(t *configTable, name *string) {
	if !t.readString("name", name) {
		if _, present := t.values["name"]; !present {
			t.errorf("name", `a [[document]] needs a name, such as name = "rulebook"`)
		}
		return
	}
	folded := source.FoldName(*name)
	collides := func(other Document) bool {
		return slices.ContainsFunc(listOutputStems(other.Meta.Name), func(stem string) bool {
			return slices.Contains(listOutputStems(folded), stem)
		})
	}
	switch {
	case !documentNamePattern.MatchString(*name):
		t.errorf("name",
			"the name %q cannot be a file's name in the output directory; use up to 80 letters, digits and hyphens",
			*name)
	case reservedNamePattern.MatchString(folded):
		t.errorf("name", "the name %q is reserved for another file in the output directory", *name)
	default:
		if i := slices.IndexFunc(r.book.Documents, collides); i >= 0 {
			other := r.book.Documents[i].Meta
			t.diagnostics.Add(diag.Errorf(t.getPosition("name"),
				"the name %q would give the same files as the document %q on line %d", *name, other.Name,
				other.Pos.Line))
		}
	}
}

// listOutputStems lists the names of the files that a document may be written to.
func listOutputStems(name string) []string {
	name = source.FoldName(name)
	return []string{name, name + "-booklet", name + "-ink-saver"}
}
