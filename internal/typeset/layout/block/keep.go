package block

import (
	"slices"

	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
)

// Break penalties, in lines of body text.
const (
	// LeadInPenalty keeps a lead-in with its list or table, and the first lines of a section with its heading.
	LeadInPenalty = 4
	// tableHeadingPenalty keeps a table with a heading that is a few lines above it.
	tableHeadingPenalty = 7
	// screenSectionPenalty keeps a section of a screen in one column.
	screenSectionPenalty = 10
)

// maxOpeningLines is the longest text after a heading that is kept in one piece.
const maxOpeningLines = 5

// keepWithHeading raises the penalties of fragments, which belong to child, if they closely follow a heading.
func (f *flow) keepWithHeading(child *box.Box, fragments []*fragment.Fragment) {
	const minLinesAfterHeading, headingLines = 3, 3
	lineHeight := f.c.Page.LineHeight
	if child.Kind == box.Table {
		fragments[0].RaisePenalty(lineHeight)
	}
	if f.headingEnd == 0 || child.Kind == box.Heading {
		return
	}
	opening := f.fragments[f.headingEnd:]
	if len(opening) < minLinesAfterHeading {
		fragments[0].RaisePenalty(LeadInPenalty * lineHeight)
	}
	switch {
	case child.Kind == box.Paragraph && len(opening) == 0 && len(fragments) <= maxOpeningLines:
		fragment.KeepTogether(fragments, LeadInPenalty*lineHeight)
	case child.Kind == box.Table && len(opening) <= maxOpeningLines:
		penalty := tableHeadingPenalty * lineHeight
		height := fragment.SumHeights(opening) + fragment.SumHeights(fragments) + headingLines*lineHeight
		if f.c.Page.IsDense && fragments[0].Columns == f.c.Columns && height < f.c.Page.Height {
			penalty = fragment.AvoidPenalty
		}
		fragments[0].RaisePenalty(penalty)
		for _, line := range opening {
			line.RaisePenalty(penalty)
		}
	}
}

// Heights and penalties of the entries of a catalog, as fractions of the page height.
const (
	// maxUnbrokenEntry is the tallest entry that stays in one column.
	maxUnbrokenEntry = 0.4
	// entryColumnPenalty and entryPagePenalty apply to a break within a taller entry.
	entryColumnPenalty, entryPagePenalty = 0.12, 0.21
	// shortEntryPagePenalty replaces entryPagePenalty in an entry of at most maxShortEntry.
	shortEntryPagePenalty, maxShortEntry = 0.42, 0.85
)

// minCatalogSize is the number of consecutive sections, most of them shorter than a column, that form a catalog of
// spells, monsters or the like.
const minCatalogSize = 10

// KeepSections keeps each short section among fragments in one column, and each entry of a catalog on one page.
func KeepSections(fragments []*fragment.Fragment, pageHeight float64) {
	keepSections(fragments, pageHeight, false)
}

func keepSections(fragments []*fragment.Fragment, pageHeight float64, isInEntry bool) {
	sections := splitSections(fragments, maxHeadingLevel)
	heights, shortCount := make([]float64, len(sections)), 0
	for i, section := range sections {
		if heights[i] = fragment.SumHeights(section); heights[i] <= pageHeight {
			shortCount++
		}
	}
	isCatalog := !isInEntry && len(sections) >= minCatalogSize && 2*shortCount > len(sections)
	for i, section := range sections {
		isEntry := keepSection(section, heights[i]/pageHeight, pageHeight, isCatalog && section[0].HeadingLevel > 1)
		keepSections(section[1:], pageHeight, isInEntry || isEntry)
	}
}

const maxHeadingLevel = 6

// splitSections returns the outermost sections among fragments, of maxLevel or higher.
func splitSections(fragments []*fragment.Fragment, maxLevel uint8) (sections [][]*fragment.Fragment) {
	start := -1
	for i, f := range fragments {
		if f.HeadingLevel == 0 || f.HeadingLevel > maxLevel || f.IsContinuation {
			continue
		}
		if start >= 0 {
			sections = append(sections, fragments[start:i])
		}
		start, maxLevel = i, f.HeadingLevel
	}
	if start >= 0 {
		sections = append(sections, fragments[start:])
	}
	return sections
}

// keepSection sets the penalties within section, whose height is fraction of a column. It reports whether it treated
// the section as an entry of a catalog.
func keepSection(section []*fragment.Fragment, fraction, pageHeight float64, isInCatalog bool) bool {
	const maxEntryFraction = 0.9 // of a page's columns
	columns := section[len(section)-1].Columns
	if section[0].HeadingLevel == 1 { // A chapter title spans the columns of its text.
		section = section[slices.IndexFunc(section, func(f *fragment.Fragment) bool { return f.Columns == columns }):]
	}
	isInterrupted := section[0].Columns != columns || slices.ContainsFunc(section[1:], func(f *fragment.Fragment) bool {
		return f.Columns != columns || f.Break != fragment.NoBreak || f.FullPage != nil ||
			f.Flexible != nil && f.Flexible.Grows
	})
	if isInterrupted {
		return false
	}
	if fraction <= box.MaxUnbrokenFraction || isInCatalog && fraction <= maxUnbrokenEntry {
		fragment.KeepTogether(section, fragment.AvoidPenalty)
	}
	if !isInCatalog || fraction > maxEntryFraction*float64(columns.Count) {
		return false
	}
	pagePenalty := entryPagePenalty
	if fraction <= maxShortEntry {
		pagePenalty = shortEntryPagePenalty
	}
	for _, f := range section[1:] {
		if f.PagePenalty = pagePenalty * pageHeight; fraction <= 1 {
			f.Penalty += entryColumnPenalty * pageHeight
		}
	}
	return true
}

// KeepScreenSections makes the start of a section the best break on a screen. With onOnePanel, it also moves a section
// to the next panel unless more than a column of it fits.
func KeepScreenSections(fragments []*fragment.Fragment, page *box.Page, onOnePanel bool) {
	const sectionLevel = 2
	// sectionHeight is in columns, and counts from the start of the current section.
	sectionHeight, columnCount := page.Height, 1
	for _, f := range fragments {
		columnCount = max(columnCount, f.Columns.Count)
	}
	for _, f := range fragments {
		penalty := screenSectionPenalty * page.LineHeight
		switch isHeading := f.HeadingLevel > 0 && !f.IsContinuation && f.Penalty < fragment.AvoidPenalty; {
		case isHeading && f.HeadingLevel <= sectionLevel:
			penalty, sectionHeight = 0, 0
		case isHeading:
			penalty /= 2
		}
		if f.RaisePenalty(penalty); onOnePanel && penalty > 0 && sectionHeight < page.Height {
			f.PagePenalty = fragment.AvoidPenalty / 2
		}
		sectionHeight += (f.SpaceBefore + f.Height) * float64(columnCount) / float64(f.Columns.Count)
	}
}
