package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

var (
	// unlistedStatKeys configure the plugin, or are printed at the top of the stat block.
	unlistedStatKeys = strings.Fields(`layout columns columnwidth columnheight forcecolumns dice render bestiary
		statblock export player levelordinal name monster creature extends image size type subtype alignment secret`)
	// abilityNames are the labels of the six values under the key stats.
	abilityNames = []string{"STR", "DEX", "CON", "INT", "WIS", "CHA"}
)

// statBlockConverter converts the YAML of Obsidian's Fantasy Statblocks plugin, for any game: a line for each value,
// and a section for each list of named entries.
type statBlockConverter struct {
	*state
	yaml *source.Expanded
	// offset is that of the code block in the chapter.
	offset int
}

// convertStatBlock returns nil if node is not a YAML map.
func convertStatBlock(s *state, node *ast.CodeBlock) *doc.Div {
	c := statBlockConverter{s, quoteWikilinks(s, node.Value.Segments()), node.Pos()}
	root, err := metadata.Parse(c.yaml.Markdown, metadata.YAML)
	if err != nil || root.Entries() == nil {
		if s.IsVault {
			s.WarnOncef(c.offset, "this stat block is not valid YAML, so it is printed as code")
		}
		return nil
	}
	if base := c.getValue(root, "monster", "creature", "extends"); base != nil {
		s.WarnOncef(c.offset, "only Obsidian has the rest of %q, so this stat block holds just what is written here",
			base.Text)
	}
	div := &doc.Div{Attrs: doc.Attrs{Pos: s.Pos(c.offset), Classes: []string{doc.ClassStatBlock}}}
	level := min(max(s.blocks.sectionLevel+1, 2), 5)
	if value := c.getValue(root, "secret"); value != nil && !value.IsFalse() {
		div.AddClass(doc.ClassSecret)
	}
	div.Blocks = c.convertHeader(root, level)
	var lines []doc.Inline
	var sections []doc.Block
	for _, entry := range root.Entries() {
		switch isList := entry.Kind == metadata.List; {
		case slices.Contains(unlistedStatKeys, strings.ToLower(entry.Key)) || c.isEmpty(entry):
		case isList && (slices.ContainsFunc(entry.Children, c.isNamedEntry) || entry.Key == "spells"):
			if len(sections) > 0 || entry.Key != "traits" {
				heading := newHeading(s, c.offset, level+1, c.newText(formatLabel(entry.Key), entry))
				heading.AddClass(doc.ClassUnlisted)
				sections = append(sections, heading)
			}
			sections = append(sections, slices.Concat(c.convertEntries(entry)...)...)
		case isList && entry.Key == "stats" && len(entry.Children) == len(abilityNames):
			div.Blocks, lines = append(append(div.Blocks, newParagraph(lines)...), c.convertAbilities(entry)), nil
		default:
			label := appendStyled(nil, doc.Strong, c.newText(formatLabel(entry.Key), entry))
			lines = appendLine(lines, slices.Concat(label, c.newText(" ", entry), c.convertValue(entry)))
		}
	}
	div.Blocks = slices.Concat(div.Blocks, newParagraph(lines), sections)
	return div
}

// quoteWikilinks joins lines, and quotes each value that is a [[wikilink]], which YAML would read as nested lists.
func quoteWikilinks(s *state, lines []syntax.Segment) *source.Expanded {
	var yaml source.Splice
	for _, line := range lines {
		before, link, _ := strings.Cut(strings.TrimRight(s.GetText(line), " \t\n"), "[[")
		name, isLink := strings.CutSuffix(link, "]]")
		start, stop := line.Start+len(strings.TrimSuffix(before, "!")), line.Start+len(before)+len("[[")+len(link)
		key := strings.TrimPrefix(strings.TrimSpace(s.Markdown[line.Start:start]), "-")
		if isLink && !strings.ContainsAny(name, `[]",`) &&
			strings.TrimFunc(strings.TrimSuffix(strings.TrimSpace(key), ":"), syntax.IsNameRune) == "" {
			yaml.Copy(s.Expanded, line.Start, start)
			yaml.Insert(`"`, s.Expanded, start)
			yaml.Copy(s.Expanded, start, stop)
			yaml.Insert(`"`, s.Expanded, start)
			line.Start = stop
		}
		yaml.Copy(s.Expanded, line.Start, line.Stop)
	}
	return yaml.Expanded()
}

// getValue returns the value of the first of keys that is not empty in node, or nil.
func (c statBlockConverter) getValue(node *metadata.Node, keys ...string) *metadata.Node {
	for _, key := range keys {
		if value := node.Get(key); value != nil && !c.isEmpty(value) {
			return value
		}
	}
	return nil
}

func (c statBlockConverter) isEmpty(node *metadata.Node) bool {
	c.CountToken(c.offset) // Aliases can make the tree exponentially large.
	return (node.Kind != metadata.Scalar || strings.TrimSpace(node.Text) == "") &&
		!slices.ContainsFunc(node.Children, func(child *metadata.Node) bool { return !c.isEmpty(child) })
}

func (c statBlockConverter) isNamedEntry(node *metadata.Node) bool {
	return c.getValue(node, "name", "desc", "description") != nil
}

func (c statBlockConverter) newText(value string, node *metadata.Node) []doc.Inline {
	return []doc.Inline{&doc.Text{Value: value, Pos: c.yaml.Pos(node.Offset)}}
}

// convertValue converts a scalar as Markdown, and a list or a map as its values separated by commas.
func (c statBlockConverter) convertValue(node *metadata.Node) (inlines []doc.Inline) {
	for _, child := range node.Children {
		if c.isEmpty(child) {
			continue
		}
		if inlines != nil {
			inlines = append(inlines, c.newText(", ", child)...)
		}
		if node.Kind == metadata.Map {
			inlines = append(inlines, c.newText(formatLabel(child.Key)+" ", child)...)
		}
		inlines = append(inlines, c.convertValue(child)...)
	}
	if node.Kind != metadata.Scalar {
		return inlines
	}
	// A line that is in the source unchanged is copied from there, so that it keeps its positions and figures.
	var fragment source.Splice
	for i, line := range strings.FieldsFunc(node.Text, func(r rune) bool { return r == '\n' }) {
		if i > 0 {
			fragment.Insert("<br>", c.yaml, node.Offset)
		}
		if index := strings.Index(c.yaml.Markdown[node.Offset:], line); index >= 0 {
			fragment.Copy(c.yaml, node.Offset+index, node.Offset+index+len(line))
		} else {
			fragment.Insert(line, c.yaml, node.Offset)
		}
	}
	return c.convertFragment(fragment.Expanded())
}

// formatLabel turns a key such as damage_resistances, hitDice or ac into words.
func formatLabel(key string) string {
	key = source.Unmask(key)
	if len(key) <= 2 || key == strings.ToLower(key) && slices.Contains(abilityNames, strings.ToUpper(key)) {
		return strings.ToUpper(key)
	}
	var label []rune
	for _, r := range strings.ReplaceAll(key, "_", " ") {
		if len(label) > 0 && unicode.IsLower(label[len(label)-1]) && unicode.IsUpper(r) {
			label = append(label, ' ')
		}
		label = append(label, r)
	}
	return source.Capitalize(string(label))
}

// convertHeader returns the name as a heading of the given level, the image, and a line such as "Medium beast, evil".
func (c statBlockConverter) convertHeader(root *metadata.Node, level int) (blocks []doc.Block) {
	if name := c.getValue(root, "name", "monster", "creature"); name != nil {
		blocks = append(blocks, newHeading(c.state, c.offset, level, c.convertValue(name)))
	}
	image := root.Get("image")
	if name := strings.Trim(image.String(), "![]"); syntax.IsImagePath(name) && !strings.Contains(name, "://") {
		embed := *image
		embed.Text = "![[" + name + "]]"
		blocks = append(blocks, newParagraph(c.convertValue(&embed))...)
	}
	var kind []doc.Inline
	for _, key := range []string{"size", "type", "subtype", "alignment"} {
		value := c.getValue(root, key)
		if value == nil {
			continue
		}
		if kind != nil && key == "type" {
			kind = append(kind, c.newText(" ", value)...)
		} else if kind != nil {
			kind = append(kind, c.newText(", ", value)...)
		}
		kind = append(kind, c.convertValue(value)...)
	}
	return append(blocks, newParagraph(appendStyled(nil, doc.Emphasis, kind))...)
}

func (c statBlockConverter) convertAbilities(scores *metadata.Node) *doc.Table {
	pos := c.yaml.Pos(scores.Offset)
	head, body := &doc.Row{Pos: pos}, &doc.Row{Pos: pos}
	for i, score := range scores.Children {
		head.Cells = append(head.Cells, &doc.Cell{Column: i, Inlines: c.newText(abilityNames[i], score)})
		body.Cells = append(body.Cells, &doc.Cell{Column: i, Inlines: c.convertValue(score)})
	}
	columns := slices.Repeat([]doc.Align{doc.AlignCenter}, len(abilityNames))
	return &doc.Table{Pos: pos, Columns: columns, Head: []*doc.Row{head}, Body: []*doc.Row{body}}
}

// convertEntries returns the blocks of each entry in list: a paragraph, and a list of any entries nested in it.
func (c statBlockConverter) convertEntries(list *metadata.Node) (entries [][]doc.Block) {
	for _, entry := range list.Children {
		if c.isEmpty(entry) {
			continue
		} else if !c.isNamedEntry(entry) {
			entries = append(entries, newParagraph(c.convertValue(entry)))
			continue
		}
		var inlines []doc.Inline
		if name := c.getValue(entry, "name"); name != nil {
			if inlines = c.convertValue(name); strings.TrimRight(name.Text, ".:!?") == name.Text {
				inlines = append(inlines, c.newText(".", name)...)
			}
			inlines = append(appendStyled(nil, doc.Strong, appendStyled(nil, doc.Emphasis, inlines)),
				c.newText(" ", name)...)
		}
		if description := c.getValue(entry, "desc", "description"); description != nil {
			inlines = append(inlines, c.convertValue(description)...)
		}
		nested := &doc.List{Tight: true}
		for _, field := range entry.Entries() {
			if field.Kind == metadata.List {
				for _, blocks := range c.convertEntries(field) {
					nested.Items = append(nested.Items, &doc.Item{Blocks: blocks})
				}
			} else if !slices.Contains([]string{"name", "desc", "description"}, strings.ToLower(field.Key)) &&
				!c.isEmpty(field) {
				inlines = slices.Concat(inlines, c.newText(" "+formatLabel(field.Key)+" ", field),
					c.convertValue(field))
			}
		}
		blocks := newParagraph(inlines)
		if len(nested.Items) > 0 {
			blocks = append(blocks, nested)
		}
		entries = append(entries, blocks)
	}
	return entries
}
