package prepress

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// The codes of the requirements that a file can fail.
const (
	CodePageCount     = "page-count"
	CodeUnknownSpine  = "unknown-spine"
	CodeUnsafeText    = "unsafe-text"
	CodeLowResolution = "low-resolution"
	CodeCoverArt      = "cover-art"
	CodeInkLimit      = "ink-limit"
)

// reportLine is a requirement, which is met if it has no findings.
type reportLine struct {
	requirement string
	findings    diag.List
}

// addRequirement adds a line to the report, and a warning with code for each of findings.
func (j *job) addRequirement(code string, findings diag.List, format string, args ...any) {
	const maxFindings = 20
	if count := len(findings); count > maxFindings {
		findings = findings[:maxFindings]
		findings[maxFindings-1].Message += fmt.Sprintf(" (and %d more like this)", count-maxFindings)
	}
	for _, finding := range findings {
		j.diagnostics.Add(finding.WithCode(code))
	}
	j.report = append(j.report, reportLine{fmt.Sprintf(format, args...), findings})
}

func (j *job) formatReport() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Preflight of %s for %s\n\n", j.Name, j.printer.Name)
	for _, line := range j.report {
		fmt.Fprintf(&b, "%-8s %s\n", map[bool]string{true: "met", false: "NOT MET"}[len(line.findings) == 0],
			line.requirement)
		for _, finding := range line.findings {
			fmt.Fprintf(&b, "%11s%s: %s\n", "", finding.Pos, finding.Message)
		}
	}
	b.WriteString("\nThese checks use Rulebook's profile of the printer. Confirm them with the printer's own proof.\n")
	return b.String()
}

func formatInches(length float64) string {
	return strconv.FormatFloat(math.Round(length/inch*1000)/1000, 'f', -1, 64) + " in"
}

// coverIndex is the page index that stands for the cover.
const coverIndex = -1

// describePages names the pages at indexes, by their position in the interior.
func describePages(indexes []int) string {
	const maxListed = 5
	var numbers []string
	for _, index := range indexes[:min(len(indexes), maxListed)] {
		numbers = append(numbers, strconv.Itoa(index+1))
	}
	switch {
	case indexes[0] == coverIndex:
		return "the cover"
	case len(indexes) == 1:
		return "page " + numbers[0]
	case len(indexes) > maxListed:
		return fmt.Sprintf("pages %s and %d more", strings.Join(numbers, ", "), len(indexes)-maxListed)
	}
	return "pages " + strings.Join(numbers, ", ")
}

// pageFindings groups equal findings, so that one on many pages is reported once.
type pageFindings struct {
	keys  []findingKey
	pages map[findingKey][]int
}

type findingKey struct {
	pos       diag.Pos
	message   string
	isOnCover bool
}

func (f *pageFindings) add(pageIndex int, pos diag.Pos, format string, args ...any) {
	key := findingKey{pos, fmt.Sprintf(format, args...), pageIndex == coverIndex}
	if f.pages == nil {
		f.pages = map[findingKey][]int{}
	}
	if f.pages[key] == nil {
		f.keys = append(f.keys, key)
	}
	f.pages[key] = slices.Compact(append(f.pages[key], pageIndex))
}

func (f *pageFindings) toDiagnostics() (diagnostics diag.List) {
	for _, key := range f.keys {
		diagnostics.Warnf(key.pos, "on %s, %s", describePages(f.pages[key]), key.message)
	}
	return diagnostics
}

func (j *job) checkPageCount() {
	p, count := j.printer, len(j.output.Interior.Pages)
	var findings diag.List
	requirement := fmt.Sprintf("a multiple of %d", p.PageMultiple)
	if p.MinPages > 0 {
		requirement += fmt.Sprintf(", at least %d", p.MinPages)
	}
	if p.MaxPages > 0 {
		requirement += fmt.Sprintf(", at most %d", p.MaxPages)
	}
	if p.NeedsBlankLastPage {
		requirement += ", with the last one blank"
	}
	if count < p.MinPages || p.MaxPages > 0 && count > p.MaxPages {
		j.output.Interior.IsRejected = true
		findings.Warnf(j.PrinterPos, "%s would reject the interior: it has %d pages, and needs %s", p.Name, count,
			requirement)
	}
	j.addRequirement(CodePageCount, findings, "Page count: %d (%s)", count, requirement)
}

func (j *job) checkSpine(width float64, isKnown, hasText bool) {
	var findings diag.List
	if !isKnown {
		j.output.Cover.IsRejected = true
		findings.Warnf(j.PrinterPos,
			"%s would reject the cover: its spine is an estimate; get the printer's cover template "+
				`for %d pages, and set its width, such as spine = "%.3fin"`, j.printer.Name,
			len(j.output.Interior.Pages),
			width/inch)
	}
	j.addRequirement(CodeUnknownSpine, findings, "Spine: %s, %s (text needs %d pages)", formatInches(width),
		map[bool]string{true: "with text", false: "without generated text"}[hasText], j.printer.SpineTextMinPages)
}

// listTexts yields each run among items that has visible characters, with its bounds on the page.
func listTexts(items []frame.Item, toPage frame.Matrix) iter.Seq2[frame.Text, frame.Box] {
	const ascent, descent = 0.72, 0.2 // in em
	return func(yield func(frame.Text, frame.Box) bool) {
		for _, item := range items {
			if group, ok := item.(frame.Group); ok {
				for text, box := range listTexts(group.Items, group.Transform.Then(toPage)) {
					if !yield(text, box) {
						return
					}
				}
			}
			text, ok := item.(frame.Text)
			if !ok || strings.TrimSpace(text.Text) == "" {
				continue
			}
			box := frame.Box{
				X: text.X, Y: text.Y - ascent*text.Size, Width: text.Width(), Height: (ascent + descent) * text.Size,
			}
			if strings.HasSuffix(text.Text, " ") && !text.RightToLeft {
				box.Width = text.WithText(strings.TrimRight(text.Text, " ")).Width()
			}
			if !yield(text, toPage.Bounds(box)) {
				return
			}
		}
	}
}

func quoteStart(text frame.Text) string {
	words := strings.Fields(text.Text)
	return strconv.Quote(strings.Join(words[:min(len(words), 4)], " "))
}

// checkPageText reports the author's text that is furthest outside areas, or else any generated text that is outside.
func (j *job) checkPageText(findings *pageFindings, page *frame.Page, pageIndex int, areas ...frame.Box) (isSafe bool) {
	const tolerance = 0.5
	var worst frame.Text
	maxOverflow, hasUnsafeGeneratedText := 0.0, false
	for text, box := range listTexts(page.Items, frame.Matrix{}) {
		overflow := math.Inf(1)
		for _, area := range areas {
			overflow = min(overflow, measureOverflow(area, box))
		}
		switch {
		case overflow <= tolerance:
		case text.Pos == diag.Pos{}:
			hasUnsafeGeneratedText = true
		case overflow > maxOverflow+tolerance:
			worst, maxOverflow = text, overflow
		}
	}
	area := fmt.Sprintf("the printer's safe area, which is %s inside the trim and %s at the gutter",
		formatInches(j.printer.SafetyMargin), formatInches(j.printer.InsideMargin))
	if maxOverflow > 0 {
		findings.add(pageIndex, worst.Pos, "%s is %.1f mm outside %s", quoteStart(worst),
			maxOverflow/design.Millimeter, area)
	} else if hasUnsafeGeneratedText {
		findings.add(pageIndex, j.PrinterPos,
			"a running head, a page number or other generated text is outside %s", area)
	}
	return maxOverflow == 0 && !hasUnsafeGeneratedText
}

func (j *job) checkSafeArea(g coverGeometry) {
	p, interior, cover := j.printer, &j.output.Interior, &j.output.Cover
	var findings pageFindings
	for i, page := range interior.Pages {
		area := expandBox(frame.Box{Width: page.Width, Height: page.Height}, -p.SafetyMargin)
		if area.Width -= p.InsideMargin - p.SafetyMargin; (i%2 == 0) != interior.RightToLeft {
			area.X = p.InsideMargin
		}
		if !j.checkPageText(&findings, page, i, area) && p.RejectsUnsafeText {
			interior.IsRejected = true
		}
	}
	areas := []frame.Box{expandBox(g.back, -p.SafetyMargin), expandBox(g.front, -p.SafetyMargin), g.spine}
	if !j.checkPageText(&findings, cover.Pages[0], coverIndex, areas...) && p.RejectsUnsafeText {
		cover.IsRejected = true
	}
	j.addRequirement(CodeUnsafeText, findings.toDiagnostics(),
		"Safe area: text is %s inside the trim, and %s from the binding",
		formatInches(p.SafetyMargin), formatInches(p.InsideMargin))
}

func (j *job) checkResolution() {
	minDPI := j.printer.MinResolution
	var findings pageFindings
	checkPage := func(d *frame.Document, page *frame.Page, pageIndex int) {
		for placed := range d.PlacedImages(page) {
			if dpi := placed.PixelsPerInch(); math.Round(dpi) < minDPI {
				findings.add(pageIndex, cmp.Or(placed.Pos, j.PrinterPos),
					"%s prints at %.0f DPI, and the printer asks for %g; make it smaller, or use a file %.0f pixels "+
						"wide",
					placed.Asset.Name, dpi, minDPI, math.Ceil(float64(placed.Asset.Width)*minDPI/dpi))
			}
		}
	}
	for i, page := range j.output.Interior.Pages {
		checkPage(j.output.Interior.Document, page, i)
	}
	checkPage(j.output.Cover.Document, j.output.Cover.Pages[0], coverIndex)
	j.addRequirement(CodeLowResolution, findings.toDiagnostics(), "Images: %g to %d DPI", minDPI,
		design.PrintResolution)
}

func (j *job) checkCoverArt(g coverGeometry) {
	const maxCrop = 0.125 * inch
	var findings diag.List
	p, cover := j.printer, j.output.Cover
	paper := expandBox(g.sheet, cover.Bleed)
	if p.CoverSpread != nil {
		if crop := measureOverflow(paper, cover.Pages[0].Items[0].(frame.Image).Box); crop > maxCrop {
			findings.Warnf(p.CoverSpreadPos, "%s loses %s at two edges; for this spine, make it %.0f × %.0f pixels",
				p.CoverSpread.Name, formatInches(crop), paper.Width/inch*300, paper.Height/inch*300)
		}
	}
	for text, box := range listTexts(cover.Pages[0].Items, frame.Matrix{}) {
		if intersects(box, g.barcode) {
			findings.Warnf(cmp.Or(text.Pos, j.PrinterPos), "on the cover, the barcode hides %s", quoteStart(text))
			break
		}
	}
	barcode := "no barcode"
	if p.ISBN != "" {
		barcode = "the barcode of ISBN " + p.ISBN
	} else if p.NeedsBarcodeBox {
		barcode = "a blank box for the barcode"
	}
	j.addRequirement(CodeCoverArt, findings, "Cover: %s × %s with its %s of %s, and %s", formatInches(paper.Width),
		formatInches(paper.Height), formatInches(cover.Bleed),
		map[bool]string{true: "wrap", false: "bleed"}[p.IsHardcover], barcode)
}

func (j *job) checkColor() {
	p, modes := j.printer, [2]design.ColorMode{j.output.Interior.Color, j.output.Cover.Color}
	names := map[design.ColorMode]string{design.RGB: "sRGB", design.Gray: "gray"}
	if p.ColorProfile != nil {
		names[design.CMYK] = "CMYK (" + p.ColorProfile.Description + ")"
	}
	j.addRequirement("", nil, "Color: the interior is %s, and the cover %s", names[modes[0]], names[modes[1]])
	if !slices.Contains(modes[:], design.CMYK) {
		return
	}
	var findings diag.List
	for exact := range maps.Values(j.ExactInks) {
		if total := exact.Inks.Total(); total > p.InkLimit+1e-6 {
			findings.Warnf(exact.Pos,
				"this device-cmyk() totals %.0f%%, so its cyan, magenta and yellow are reduced to "+
					"the printer's limit of %g%%", total, p.InkLimit)
		}
	}
	j.addRequirement(CodeInkLimit, findings.Sorted(), "Ink: at most %g%%, and black text in black ink only", p.InkLimit)
}

// reportFormat adds the requirements that the files meet by construction. Its arguments are the flattened pages.
func (j *job) reportFormat(interiorPages, coverPages []int) {
	p := j.printer
	var flattened []string
	if len(interiorPages) > 0 {
		flattened = append(flattened, describePages(interiorPages))
	}
	if len(coverPages) > 0 {
		flattened = append(flattened, "the cover")
	}
	transparency := "none"
	if len(flattened) > 0 {
		transparency += " (flattened on " + strings.Join(flattened, "; ") + ")"
	}
	j.addRequirement("", nil, "Transparency: %s", transparency)
	j.addRequirement("", nil, "Bleed: %s on %s", formatInches(p.Bleed),
		map[bool]string{true: "all sides", false: "three sides, and none at the binding"}[p.HasInsideBleed])
	j.addRequirement("", nil, "File: %s, with embedded fonts, and no links, bookmarks or marks",
		map[bool]string{true: "PDF/X-1a:2001", false: "PDF 1.7"}[p.IsPDFX])
}
