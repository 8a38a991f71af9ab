package analysis

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// findDefinitions returns the source of the name or link at c. A field in a loop has a data row for each iteration.
func findDefinitions(c *cursor) (definitions []Range) {
	var positions []diag.Pos
	templateName, isTemplateName := c.findTemplateName()
	_, _, isInString := c.findString()
	switch word := c.getWord(); {
	case c.isConfig():
		positions = append(positions, findNamedFile(c))
	case c.action == nil:
		positions = append(positions, findLinkTarget(c))
	case isTemplateName:
		positions = append(positions, findTemplates(c)[templateName])
	case isInString:
		positions = findRowsByName(c)
	case c.isAtField():
		for _, event := range c.listWordEvents() {
			member := c.findMemberDeclaration(event.Receiver, word)
			positions = append(positions, cmp.Or(findDataPos(event.Value), findDataPos(event.Receiver), member.pos))
		}
	case strings.HasPrefix(word, "$"):
		positions = append(positions, findVariableDeclaration(c))
	default:
		positions = append(positions, c.listRuleDeclarations()[word].pos)
	}
	for _, pos := range positions {
		if pos.File != "" && !slices.Contains(definitions, Range{pos, pos}) {
			definitions = append(definitions, Range{pos, pos})
		}
	}
	return definitions
}

// findDataPos returns the position of a record in a data file, or that of the first record of a list.
func findDataPos(v value.Value) diag.Pos {
	item := v.V
	if list, ok := item.([]any); ok && len(list) > 0 {
		item = list[0]
	}
	if record, ok := item.(rule.Positioned); ok {
		return record.Position()
	}
	return diag.Pos{}
}

// findRowsByName returns the data rows that the cursor's action selects, if the string at the cursor names them.
func findRowsByName(c *cursor) (positions []diag.Pos) {
	start, end, _ := c.findString()
	c.inspectFile(c.file, func(event expand.Event) bool {
		if event.ActionOffset == c.action.Start &&
			strings.EqualFold(value.GetRecordName(event.Value.V), c.file.Text[start:end]) {
			positions = append(positions, findDataPos(event.Value))
		}
		return true
	})
	return positions
}

// findNamedFile returns the start of the file whose path is the string at the cursor.
func findNamedFile(c *cursor) diag.Pos {
	start, end, isInString := c.findString()
	name := filepath.ToSlash(filepath.Join(c.plan.Dir, c.file.Text[start:end]))
	if info, err := os.Stat(name); !isInString || err != nil || info.IsDir() {
		return diag.Pos{}
	}
	return diag.Start(name)
}

// findVariableDeclaration returns the last declaration before the cursor, or else the last in the chapter's side file.
func findVariableDeclaration(c *cursor) diag.Pos {
	pattern := regexp.MustCompile(regexp.QuoteMeta(c.getWord()) + `\s*(?:,\s*\$[\pL\pN_]+\s*)?:=`)
	sideFile := c.readFile(strings.TrimSuffix(c.file.Name, path.Ext(c.file.Name)) + expand.SideFileSuffix)
	for _, file := range []*source.File{c.file, sideFile} {
		if file == nil {
			continue
		}
		for _, match := range slices.Backward(pattern.FindAllStringIndex(file.Text, -1)) {
			if file == sideFile || match[0] <= c.wordStart {
				return file.Pos(match[0])
			}
		}
	}
	return diag.Pos{}
}

var linkPattern = lazy.Regexp(`\[\[[^\]]*\]\]|\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?`)

// findLinkTarget returns the heading or chapter that the link at the cursor leads to.
func findLinkTarget(c *cursor) diag.Pos {
	line, offset := c.getLine()
	for _, match := range linkPattern().FindAllStringIndex(line, -1) {
		if offset < match[0] || offset >= match[1] {
			continue
		}
		linkRange := newRange(c.file, c.offset-offset+match[0], c.offset-offset+match[1])
		for link, target := range c.walkLinks {
			if link.Pos.File == c.file.Name && link.Pos.Line == linkRange.Start.Line &&
				linkRange.Start.Col <= link.Pos.Col && link.Pos.Col < linkRange.End.Col {
				return target
			}
		}
	}
	return diag.Pos{}
}

// walkLinks yields each link within the book, with the position of its target.
func (v *view) walkLinks(yield func(*doc.Link, diag.Pos) bool) {
	for chapter := range v.walkChapters {
		for inline := range chapter.AllInlines() {
			link, ok := inline.(*doc.Link)
			if !ok || link.Target == nil {
				continue
			}
			target := link.Target.Chapter.Pos
			if link.Target.Heading != nil {
				target = link.Target.Heading.Pos
			}
			if !yield(link, target) {
				return
			}
		}
	}
}

// findReferences returns the actions that depend on the rule, template or data row at c, or the links to its heading.
func findReferences(c *cursor) []Range {
	references := referenceSet{view: c.view, actions: map[diag.Pos]bool{}}
	templateName, isTemplateName := c.findTemplateName()
	switch _, isRule := c.library.Globals()[c.getWord()]; {
	case isTemplateName:
		references.addMatchingActions(func(action expand.Action, text string) bool {
			return action.Keyword == "template" &&
				strings.Contains(strings.ReplaceAll(text, "`", `"`), `"`+templateName+`"`)
		})
	case c.action != nil && isRule && !c.isAtField():
		references.addRuleUses(c.getWord())
	case c.action != nil:
	case c.hasTemplates():
		var links []Range
		for link, target := range c.walkLinks {
			if target.File == c.file.Name && target.Line == c.getPos().Line {
				links = append(links, Range{link.Pos, link.Pos})
			}
		}
		return links
	default:
		for _, name := range findRulesDeclaredAt(c) {
			references.addRuleUses(name)
		}
		references.addRowUses(c.getPos())
	}
	return references.listRanges()
}

// findRulesDeclaredAt returns the rules whose declaration, or else whose name, is at the cursor in a source file.
func findRulesDeclaredAt(c *cursor) (names []string) {
	for name, d := range c.listRuleDeclarations() {
		if d.pos.File == c.file.Name && d.pos.Line == c.getPos().Line {
			names = append(names, name)
		}
	}
	if _, isRule := c.library.Rules.Values[c.getWord()]; isRule &&
		(len(names) == 0 || slices.Contains(names, c.getWord())) {
		return []string{c.getWord()}
	}
	return names
}

// referenceSet collects actions by their start.
type referenceSet struct {
	*view
	actions map[diag.Pos]bool
}

func (r referenceSet) listTemplatedFiles() (files []*source.File) {
	for _, name := range slices.Concat(r.chapters, r.plan.Templates) {
		if file := r.readFile(name); file != nil {
			files = append(files, file)
		}
	}
	return files
}

func (r referenceSet) addMatchingActions(matches func(action expand.Action, text string) bool) {
	for _, file := range r.listTemplatedFiles() {
		for action := range expand.ScanActions(file.Text) {
			if matches(action, file.Text[action.Start:action.End]) {
				r.actions[file.Pos(action.Start)] = true
			}
		}
	}
}

// addMatchingEvents adds the action of each event that matches, and the chapter's action that called its template.
func (r referenceSet) addMatchingEvents(matches func(expand.Event) bool) {
	r.inspectChapters(r.library, func(event expand.Event) bool {
		if matches(event) {
			r.actions[event.File.Pos(event.ActionOffset)], r.actions[event.Caller] = true, true
		}
		return true
	})
}

// addRuleUses adds the actions that name the rule, and those whose value comes from it through variables or templates.
func (r referenceSet) addRuleUses(name string) {
	r.addMatchingActions(func(action expand.Action, _ string) bool {
		return slices.ContainsFunc(operandPattern().FindAllString(action.Code, -1), func(operand string) bool {
			return operand == name || strings.HasPrefix(operand, name+".")
		})
	})
	r.addMatchingEvents(func(event expand.Event) bool {
		return event.Kind == expand.ActionEvent && slices.Contains(event.Value.Dependencies, name)
	})
}

// addRowUses adds the actions that read a field of the data record that starts on the line of pos.
func (r referenceSet) addRowUses(pos diag.Pos) {
	if extension := path.Ext(pos.File); extension == ".go" || strings.HasSuffix(extension, "js") ||
		strings.HasSuffix(extension, "ts") {
		return
	}
	r.addMatchingEvents(func(event expand.Event) bool {
		record, ok := event.Receiver.V.(rule.Positioned)
		return ok && record.Position().File == pos.File && record.Position().Line == pos.Line
	})
}

func (r referenceSet) listRanges() (ranges []Range) {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(r.actions)), func(pos diag.Pos) bool { return pos.File != "" }) {
		return nil
	}
	for _, file := range r.listTemplatedFiles() {
		for action := range expand.ScanActions(file.Text) {
			if r.actions[file.Pos(action.Start)] {
				ranges = append(ranges, newRange(file, action.Start, action.End))
			}
		}
	}
	return ranges
}
