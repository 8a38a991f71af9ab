package inline

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// addLink adds n, whose structure element is that of node.
func (f *flattener) addLink(n *doc.Link, node doc.Inline, s, parent *style.Style, current spanStyle) {
	target, ok := f.References.ResolveLink(n)
	if !ok || current.link != nil {
		f.addInlines(n.Inlines, parent, current)
		return
	}
	current.link = &link{
		Target: target, node: node, description: cmp.Or(strings.TrimSpace(doc.Plain(n.Inlines)), n.URL),
	}
	f.addElement(s, current, func(inner spanStyle) { f.addContent(n.Inlines, &s.TextStyle, inner) })
	if !target.PrintsPage || f.style.IsDisplayText && !n.Has(doc.ClassPageRef) || printsTargetCounter(s) {
		return
	}
	f.addProse(" ("+f.PageAbbreviation+"\u00a0", diag.Pos{}, current)
	f.addPageLabel("", current)
	f.addText(")", diag.Pos{}, current)
}

// printsTargetCounter reports whether the stylesheet prints the page of a link with the style s.
func printsTargetCounter(s *style.Style) bool {
	return slices.ContainsFunc([]*style.Style{s.Before, s.After}, func(pseudo *style.Style) bool {
		return pseudo != nil && slices.ContainsFunc(pseudo.Content, func(item style.ContentItem) bool {
			return item.Function == "target-counter"
		})
	})
}

// addPageLabel adds the page label of the enclosing link's target, in the counter style format.
func (l *Layouter) addPageLabel(format string, current spanStyle) {
	target := current.link
	if target == nil || target.To == nil && target.ExternalLabel == "" {
		return
	}
	reference := &fragment.PageReference{
		To: target.To, Format: format, Length: max(1, target.LabelLength), ExternalLabel: target.ExternalLabel,
	}
	placeholder := strings.Repeat(findWidestDigit(current.font.Face()), reference.Length)
	l.addPlaceholder(placeholder, span{spanStyle: current, pageReference: reference})
}

func findWidestDigit(face *font.Face) string {
	widest := "0"
	for _, digit := range strings.Split("123456789", "") {
		if face.Width(digit, 1) > face.Width(widest, 1) {
			widest = digit
		}
	}
	return widest
}

// deferLine returns the items of the current line, which has page references, as a fragment.Deferred. The line is
// justified and drawn again once the labels are known, so it has no gap where a label is narrower than its placeholder.
func (b *lineBuilder) deferLine(bounds lineBounds) (items []frame.Item) {
	paragraph := &Paragraph{layouter: b.layouter, style: b.style}
	maxWidth, element, runs := b.maxWidth, b.element, slices.Clone(b.runs)
	for i := range runs {
		if runs[i].span = new(*runs[i].span); runs[i].pageReference != nil {
			items = append(items, fragment.Marker{Value: *runs[i].pageReference})
		}
	}
	return append(items, fragment.Deferred{Resolve: func(formatLabel fragment.LabelFormatter) []frame.Item {
		resolved := lineBuilder{measurer: measurer{Paragraph: paragraph, maxWidth: maxWidth}, element: element}
		resolved.runs = slices.Clone(runs)
		for i := range resolved.runs {
			if r := &resolved.runs[i]; r.pageReference != nil {
				r.text = r.text.WithText(formatLabel(*r.pageReference))
				r.width = r.text.Width()
			}
		}
		return resolved.drawLine(bounds).Items
	}})
}

// addLinkArea makes area a part of the link with element, by extending the link's last area if it is on this line.
func (l *Line) addLinkArea(to *link, element *frame.Element, area frame.Box) {
	const maxItemsPerSpan = 4
	for i := len(l.Items) - 1; i >= max(0, len(l.Items)-maxItemsPerSpan); i-- {
		if previous, ok := l.Items[i].(frame.Link); ok && previous.Element == element {
			area, l.Items = area.Union(previous.Box), slices.Delete(l.Items, i, i+1)
			break
		}
	}
	l.Items = append(l.Items, frame.Link{
		Box: area, URL: to.URL, To: to.To, Description: to.description, Element: element,
	})
}
