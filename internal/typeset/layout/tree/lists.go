package tree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

func computeItemStyles(s *style.Style, list *doc.List) []*style.Style {
	return s.ComputeChildren(slices.Repeat([]style.Element{{Tag: "li"}}, len(list.Items)))
}

func (b *Builder) buildList(list *doc.List, s *style.Style, parent *frame.Element) *box.Box {
	element := parent.Add(frame.RoleList)
	if element != nil {
		element.Ordered = list.Ordered
	}
	return b.NewContainer(box.List, s, func() (items []*box.Box) {
		for i, itemStyle := range computeItemStyles(s, list) {
			if itemStyle = itemStyle.WithCounters(b.Counters[list.Items[i]]); itemStyle.Hidden {
				continue
			}
			if i > 0 && (i == 1 || i == len(list.Items)-1) { // The first or last item is not left alone in a column.
				b.RaisePenalty(block.LeadInPenalty * b.Page.LineHeight)
			}
			items = append(items, b.buildListItem(list, i, itemStyle, element.Add(frame.RoleListItem)))
		}
		return items
	})
}

func (b *Builder) buildListItem(list *doc.List, index int, s *style.Style, element *frame.Element) (item *box.Box) {
	marker := b.newMarkerBox(b.newMarkerParagraph(list, index, s), s.Marker, element.Add(frame.RoleLabel))
	blocks := list.Items[index].Blocks
	buildChildren := func() []*box.Box {
		return b.buildChildren(Parent{s, element.Add(frame.RoleListBody)}, blocks, list.Tight)
	}
	if list.Tight && len(blocks) > 0 {
		item = b.newParent(box.Container, s, buildChildren)
	} else {
		item = b.NewContainer(box.Container, s, buildChildren)
	}
	item.ListMarker = marker
	return item
}

func (b *Builder) newMarkerBox(paragraph *inline.Paragraph, s *style.Style, element *frame.Element) *box.Box {
	return &box.Box{Style: b.GetAnonymousStyle(s), Element: element, Context: inline.Prepared{Paragraph: paragraph}}
}

// newMarkerParagraph returns the right-aligned number or the centered bullet of the item at index, with the style s.
func (b *Builder) newMarkerParagraph(list *doc.List, index int, s *style.Style) *inline.Paragraph {
	const imageSize = 0.75 // ems
	textStyle, task := getMarkerTextStyle(s), list.Items[index].Task
	bullet, isBullet := s.BulletText()
	if isBullet {
		textStyle.Align = doc.AlignCenter
	}
	if s.ListImage.File != nil && s.Marker.Content == nil && task == doc.NoTask {
		textStyle.Leading = imageSize
		return b.Layouter.NewGeneratedParagraph(style.Content{{Image: s.ListImage.InlineImage()}}, textStyle)
	}
	checkbox := [...]string{doc.NoTask: "", doc.TaskOpen: "☐", doc.TaskDone: "☑"}[task]
	if isBullet {
		return b.Layouter.NewPlainParagraph(cmp.Or(checkbox, bullet), textStyle)
	}
	number := list.Label(index)
	if s.ListStyle != "decimal" {
		number = style.FormatNumber(s.ListStyle, list.Number(index))
	}
	return b.Layouter.NewPlainParagraph(strings.TrimSuffix(number+".\u00a0"+checkbox, "\u00a0"), textStyle)
}

func getMarkerTextStyle(item *style.Style) style.TextStyle {
	textStyle := item.Marker.TextStyle
	textStyle.Justify, textStyle.Hyphenate, textStyle.Align = false, false, doc.AlignRight
	return textStyle
}

func (b *Builder) buildDefinitions(list *doc.Definitions, s *style.Style, parent *frame.Element) (children []*box.Box) {
	var elements []style.Element
	for _, item := range list.Items {
		elements = append(elements, slices.Repeat([]style.Element{{Tag: "dt"}}, len(item.Terms))...)
		elements = append(elements, style.Element{Tag: "dd"})
	}
	styles, listElement := s.ComputeChildren(elements), parent.Add(frame.RoleList)
	for _, item := range list.Items {
		element := listElement.Add(frame.RoleListItem)
		label := element.Add(frame.RoleLabel)
		for i, term := range item.Terms {
			if !styles[i].Hidden {
				children = append(children, b.NewText(styles[i], label, term, fragment.KeepWithPreviousPenalty))
			}
		}
		if definition := styles[len(item.Terms)]; !definition.Hidden {
			children = append(children, b.NewContainer(box.Container, definition, func() []*box.Box {
				return b.buildChildren(Parent{definition, element.Add(frame.RoleListBody)}, item.Blocks, false)
			}))
		}
		b.pending.penalty, styles = 0, styles[len(item.Terms)+1:]
	}
	return children
}

// BuildFootnote returns the box of note, as a list of one item within notes, the section that holds the footnotes.
func (b *Builder) BuildFootnote(note *doc.Note, notes Parent) *box.Box {
	const minIndent = 1.7 // ems
	s := notes.Style.ComputeChild(style.Element{Tag: "ol"}).ComputeChild(style.Element{Tag: "li"})
	element := notes.Element.Add(frame.RoleNote)
	number := b.Layouter.NewPlainParagraph(strconv.Itoa(note.Number)+".", getMarkerTextStyle(s))
	marker := b.newMarkerBox(number, s.Marker, element.Add(frame.RoleLabel))
	item := b.isolate(func() *box.Box {
		return b.newParent(box.Container, s, func() []*box.Box {
			return b.buildChildren(Parent{s, element}, note.Blocks, false)
		})
	})
	item.ListMarker = marker
	return &box.Box{
		Kind: box.List, Style: b.GetAnonymousStyle(s), Children: []*box.Box{item},
		Context: block.List{Block: b.getBlockContext(), MinIndent: minIndent * s.Size},
	}
}
