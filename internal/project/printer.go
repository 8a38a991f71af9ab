package project

import (
	"cmp"
	"embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/colorspace"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
)

// printerProfiles has a file for each value of the print key. Its keys are those of a [printer] table.
//
//go:embed printers/*.toml
var printerProfiles embed.FS

const maxPageCount = 10_000

func listPrinterNames() (names []string) {
	entries, _ := printerProfiles.ReadDir("printers") // The directory is embedded.
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return names
}

// printerKeys are the keys of book.toml that have no effect without a printer.
var printerKeys = []string{"spine", "printer", "binding", "color_profile", "cover_spread", "isbn"}

// printerReader merges a printer's profile with the tables of book.toml.
type printerReader struct {
	design.Printer
	page *design.Print
	// profileSource says where to get a CMYK profile.
	profileSource string
}

// readPrinter reads the printer's settings from tables, of which later ones take precedence. It runs before margins
// are read, as it sets their defaults.
func (l *designReader) readPrinter(tables []*configTable, p *design.Print) {
	const maxSpineWidth = 4 * inch
	var name, binding, isbn string
	var colorProfile, coverSpread locatedString
	for _, t := range tables {
		previous := name
		if readChoice(t, "print", &name, append(listPrinterNames(), "none")...); name != previous {
			p.PrinterPos = t.getPosition("print")
		}
		readChoice(t, "binding", &binding, "paperback", "hardcover")
		p.HasExplicitSpine = readLength(t, "spine", maxSpineWidth, &p.Spine) || p.HasExplicitSpine
		readISBN(t, &isbn)
		for key, target := range map[string]*locatedString{
			"color_profile": &colorProfile, "cover_spread": &coverSpread,
		} {
			if t.readString(key, &target.text) {
				target.pos = t.getPosition(key)
			}
		}
		if t.readTable("printer") == nil && t.values["printer"] != nil {
			t.errorf("printer", "printer must be a table of overrides; choose a printer with the print key")
		}
	}
	if name == "" || name == "none" {
		if len(tables) > 1 {
			rejectPrinterKeys(tables[len(tables)-1])
		}
		return
	}
	r := printerReader{page: p, profileSource: "ask the printer for one, or see the ICC Profile Registry at color.org"}
	r.Printer = design.Printer{InkLimit: 400, PageMultiple: 2, IsHardcover: binding == "hardcover", ISBN: isbn}
	r.readProfile(name, &l.diagnostics)
	if colorProfile.text != "" && r.Color == design.RGB {
		r.Color = design.CMYK
	}
	for _, t := range tables {
		if overrides := t.readTable("printer"); overrides != nil {
			r.readRequirements(overrides)
		}
	}
	l.loadPrinterFiles(&r, colorProfile, coverSpread)
	r.validate(&l.diagnostics, colorProfile.text != "")
	r.InsideMargin, r.BarcodeMargin = r.GetInsideMargin(0), cmp.Or(r.BarcodeMargin, r.SafetyMargin)
	p.Printer = &r.Printer
	minimum, m := r.ComputeMinMargins(), &p.Margins
	m.Top, m.Bottom = max(m.Top, minimum.Top), max(m.Bottom, minimum.Bottom)
	m.Inner, m.Outer = max(m.Inner, minimum.Inner), max(m.Outer, minimum.Outer)
}

func rejectPrinterKeys(t *configTable) {
	for _, key := range printerKeys {
		if t.values[key] != nil {
			t.errorf(key, "%s needs a printer: set print to one of %s", key, strings.Join(listPrinterNames(), ", "))
		}
	}
}

func (r *printerReader) readProfile(name string, diagnostics *diag.List) {
	path := "printers/" + name + ".toml"
	data, _ := printerProfiles.ReadFile(path) // name is one of listPrinterNames.
	profile := parseTOML(&source.File{Name: path, Text: string(data)}, diagnostics)
	hardcover := profile.readTable("hardcover")
	if r.readRequirements(profile); r.IsHardcover {
		r.SpinePerPage, r.SpineBase = 0, 0 // A paperback's formula does not allow for boards.
		if hardcover != nil {
			r.readRequirements(hardcover)
		}
	}
}

// readRequirements reads a profile, or a book's [printer] table.
func (r *printerReader) readRequirements(t *configTable) {
	t.readString("name", &r.Name)
	t.readBool("pdf_x", &r.IsPDFX)
	readChoice(t, "color", &r.Color, design.RGB, design.CMYK, design.Gray)
	t.readString("color_profile_source", &r.profileSource)
	t.readNumber("ink_limit", 150, 400, &r.InkLimit)
	t.readNumber("min_dpi", 0, design.PrintResolution, &r.MinResolution)
	t.readBool("inside_bleed", &r.HasInsideBleed)
	t.readBool("rejects_unsafe_text", &r.RejectsUnsafeText)
	t.readBool("blank_last_page", &r.NeedsBlankLastPage)
	t.readBool("barcode_box", &r.NeedsBarcodeBox)
	t.readCount("min_pages", maxPageCount, &r.MinPages)
	t.readCount("max_pages", maxPageCount, &r.MaxPages)
	t.readCount("spine_text_min_pages", maxPageCount, &r.SpineTextMinPages)
	for key, target := range map[string]*float64{
		"bleed": &r.Bleed, "safe_margin": &r.SafetyMargin, "spine_per_page": &r.SpinePerPage,
		"spine_base": &r.SpineBase, "wrap": &r.Wrap, "hinge": &r.Hinge, "barcode_margin": &r.BarcodeMargin,
	} {
		readLength(t, key, 2*inch, target)
	}
	r.readInsideMargins(t)
	r.readPageMultiple(t)
	t.rejectUnknownKeys(nil)
}

// readInsideMargins reads one length, or a table of lengths by maximum page count.
func (r *printerReader) readInsideMargins(t *configTable) {
	const key, maxWidth = "inside_margin", 3 * inch
	var width float64
	byPageCount := t.readTable(key)
	if byPageCount == nil {
		if readLength(t, key, maxWidth, &width) {
			r.InsideMargins = []design.InsideMargin{{Width: width}}
		}
		return
	}
	r.InsideMargins = nil
	for _, text := range slices.Sorted(maps.Keys(byPageCount.values)) {
		if pageCount, err := strconv.Atoi(text); err != nil {
			byPageCount.errorf(text, `the keys of %s must be page counts, as in { 150 = "0.5in" }, not %q`, key, text)
		} else if readLength(byPageCount, text, maxWidth, &width) {
			r.InsideMargins = append(r.InsideMargins, design.InsideMargin{MaxPages: pageCount, Width: width})
		}
	}
	slices.SortFunc(r.InsideMargins, func(a, b design.InsideMargin) int { return a.MaxPages - b.MaxPages })
}

// readPageMultiple reads page_multiple, which small_page_multiple replaces for pages no larger than small_paper.
func (r *printerReader) readPageMultiple(t *configTable) {
	const maxMultiple, tolerance = 64, 0.5
	t.readCount("page_multiple", maxMultiple, &r.PageMultiple)
	smallMultiple, smallPaper := r.PageMultiple, ""
	t.readCount("small_page_multiple", maxMultiple, &smallMultiple)
	if !t.readString("small_paper", &smallPaper) {
		return
	}
	if width, height, ok := parseSize(smallPaper, paperSizes); !ok {
		t.errorf("small_paper", `small_paper must be a size such as "6x9in", not %q`, smallPaper)
	} else if r.page.Width <= width+tolerance && r.page.Height <= height+tolerance {
		r.PageMultiple = smallMultiple
	}
}

func (l *designReader) loadPrinterFiles(r *printerReader, colorProfile, coverSpread locatedString) {
	var err error
	if coverSpread.text != "" {
		r.CoverSpreadPos = coverSpread.pos
		if r.CoverSpread, err = asset.Load(l.book.Root, l.resolvePath(coverSpread.text)); err != nil {
			l.diagnostics.Add(diag.From(coverSpread.pos, err))
		}
	}
	if colorProfile.text == "" {
		return
	}
	data, err := l.book.Root.ReadBytes(l.resolvePath(colorProfile.text))
	if err == nil {
		r.ColorProfile, err = colorspace.NewSeparation(data, r.InkLimit)
	}
	if err != nil {
		l.diagnostics.Errorf(colorProfile.pos, "color_profile must be a CMYK output profile in the project: %v; %s",
			err, r.profileSource)
	}
}

func (r *printerReader) validate(diagnostics *diag.List, namesColorProfile bool) {
	pos := r.page.PrinterPos
	if r.Color == design.CMYK && !namesColorProfile {
		diagnostics.Errorf(pos, `CMYK files need color_profile, the path of an ICC file in the project; %s. `+
			`For black and white, set color = "gray" under [printer]`, r.profileSource)
	}
	if r.Color == design.RGB && r.IsPDFX {
		diagnostics.Errorf(pos, `PDF/X-1a does not allow color = "rgb"; set pdf_x = false under [printer]`)
	}
	if r.IsHardcover && r.Wrap == 0 {
		diagnostics.Errorf(pos, `a hardcover needs the sizes on the printer's cover template; `+
			`under [printer], set wrap and hinge, as in wrap = "0.75in"`)
	}
	if !r.IsHardcover {
		r.Wrap, r.Hinge = 0, 0
	}
}

// readISBN reads an ISBN-13, or an ISBN-10, which it converts, and stores its 13 digits in target.
func readISBN(t *configTable, target *string) {
	var text string
	if !t.readString("isbn", &text) {
		return
	}
	digits := strings.NewReplacer("-", "", " ", "", "‐", "", "‑", "", "–", "", "ISBN",
		"").Replace(strings.ToUpper(text))
	// computeCheckDigit returns the character that makes the weighted sum of prefix and itself a multiple of modulus.
	computeCheckDigit := func(prefix string, modulus int, getWeight func(index int) int) string {
		sum := 0
		for i, digit := range prefix {
			sum += getWeight(i) * int(digit-'0')
		}
		return string("0123456789X"[(sum*(modulus-1)%modulus+modulus)%modulus])
	}
	complete := func(prefix string) string {
		return prefix + computeCheckDigit(prefix, 10, func(index int) int { return 1 + 2*(index%2) })
	}
	switch isNumeric := strings.Trim(strings.TrimSuffix(digits, "X"), "0123456789") == ""; {
	case isNumeric && len(digits) == 10 &&
		digits[9:] == computeCheckDigit(digits[:9], 11, func(index int) int { return 10 - index }):
		*target = complete("978" + digits[:9])
	case isNumeric && len(digits) == 13 && (digits[:3] == "978" || digits[:3] == "979") &&
		digits == complete(digits[:12]):
		*target = digits
	default:
		t.errorf("isbn",
			"isbn must have 13 digits that start with 978 or 979, or 10, and a valid check digit; %q does not", text)
	}
}

// checkDerivedFileNames rejects a document name that collides with another's printer files or card sheets, and the
// keys for a printer in a book without one.
func (l *configReader) checkDerivedFileNames(top *configTable) {
	hasPrinter := false
	for _, d := range l.book.Documents {
		var suffixes []string
		if p := l.book.Design.Prints[d.Meta.Name]; p.Printer != nil {
			suffixes, hasPrinter = []string{"-interior", "-cover", "-interior-rejected", "-cover-rejected"}, true
		} else if d.Meta.Layout == doc.LayoutCards {
			suffixes = []string{"-sheets"}
		}
		for _, other := range l.book.Documents {
			collides := func(suffix string) bool {
				return source.FoldName(other.Meta.Name) == source.FoldName(d.Meta.Name+suffix)
			}
			if slices.ContainsFunc(suffixes, collides) {
				l.diagnostics.Errorf(other.Meta.Pos,
					"the name %q would give the same files as the document %q on line %d",
					other.Meta.Name, d.Meta.Name, d.Meta.Pos.Line)
			}
		}
	}
	if !hasPrinter && top.values["print"] == nil {
		rejectPrinterKeys(top)
	}
}
