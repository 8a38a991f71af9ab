package frame

// ClipAndTranslate returns the items of p, clipped to clip and translated by dx and dy, for placing on a larger sheet.
// Items keep their structure elements. Links are omitted.
func (p *Page) ClipAndTranslate(clip Box, dx, dy float64) (items []Item) {
	outline := clip.Outline()
	for _, item := range p.Items {
		if _, ok := item.(Link); ok {
			continue
		}
		if text, ok := item.(Text); ok {
			items = append(items, text.Translate(dx, dy))
			continue
		}
		if group, ok := item.(Group); ok && group.PreservesStructure {
			items = append(items, Group{Transform: Translate(dx, dy), Clip: outline}.Wrap([]Item{item})...)
			continue
		}
		element := getElement(item)
		if last := len(items) - 1; last >= 0 {
			if group, ok := items[last].(Group); ok && group.Element == element && !group.PreservesStructure {
				group.Items = append(group.Items, item)
				items[last] = group
				continue
			}
		}
		items = append(items, Group{Transform: Translate(dx, dy), Clip: outline, Items: []Item{item}, Element: element})
	}
	return items
}

func getElement(item Item) *Element {
	switch item := item.(type) {
	case Rect:
		return item.Element
	case Polyline:
		return item.Element
	case Shape:
		return item.Element
	case Image:
		return item.Element
	case Group:
		return item.Element
	}
	return nil
}
