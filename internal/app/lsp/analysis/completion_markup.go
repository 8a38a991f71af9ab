package analysis

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/app/workspace"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/templates/looks"
)

// Each pattern matches the end of a line up to the cursor. Its first group is the text that a completion replaces.
var (
	imagePrefixPattern    = lazy.Regexp(`!\[[^\]]*\]\(([^()\s]*)$`)
	linkPrefixPattern     = lazy.Regexp(`\]\(([^()\s]*)$`)
	wikilinkPrefixPattern = lazy.Regexp(`\[\[([^\[\]|]*)$`)
	classPrefixPattern    = lazy.Regexp(`(?:\{(?:[^{}]*\s)?\.|^\s*:::+\s*|\bclass="(?:[^"]*\s)?|^class:\s+)([\w-]*)$`)
	keyPrefixPattern      = lazy.Regexp(`\{(?:[^{}]*\s)?([\w-]*)$`)

	configKeyPrefixPattern = lazy.Regexp(`^\s*(\w*)$`)
	tableHeaderPattern     = lazy.Regexp(`(?m)^\s*\[+\s*([\w.]+)\s*\]+`)
	classSelectorPattern   = lazy.Regexp(`\.([a-zA-Z][\w-]*)`)
	// cssNonSelectorPattern matches comments, strings, URLs and innermost blocks.
	cssNonSelectorPattern = lazy.Regexp(`(?s)/\*.*?\*/|"[^"]*"|url\([^)]*\)|\{[^{}]*\}`)
)

// completeMarkup returns the completions outside an action, and the offset of the text that they replace.
func completeMarkup(c *cursor) (start int, completions []Completion) {
	line, offset := c.getLine()
	for _, context := range []struct {
		pattern  lazy.Pattern
		complete func(c *cursor, prefix string) []Completion
	}{
		{imagePrefixPattern, completeFiles}, {linkPrefixPattern, completeLinks},
		{wikilinkPrefixPattern, completeWikilinks},
		{classPrefixPattern, completeClasses}, {keyPrefixPattern, completeAttributeKeys},
	} {
		if match := context.pattern().FindStringSubmatch(line[:offset]); match != nil {
			return c.offset - len(match[1]), context.complete(c, match[1])
		}
	}
	return c.offset, nil
}

var linkEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29")

// completeFiles lists the directory that prefix names, relative to the cursor's file.
func completeFiles(c *cursor, prefix string) (completions []Completion) {
	directory, _ := path.Split(prefix)
	entries, _ := os.ReadDir(path.Join(path.Dir(c.file.Name), source.UnescapePath(directory))) // It may be half typed.
	for _, entry := range entries {
		text := directory + entry.Name()
		if !c.isConfig() {
			text = directory + linkEscaper.Replace(entry.Name())
		}
		if entry.IsDir() {
			text += "/"
		}
		if !strings.HasPrefix(entry.Name(), ".") {
			completions = append(completions, Completion{Kind: FileItem, Text: text})
		}
	}
	return completions
}

// completeLinks lists the chapters or, after a #, the headings of the chapter before it.
func completeLinks(c *cursor, prefix string) (completions []Completion) {
	directory := path.Dir(c.file.Name)
	target, _, hasFragment := strings.Cut(prefix, "#")
	for _, name := range c.chapters {
		relative, _ := filepath.Rel(directory, name) // Both are absolute.
		if !hasFragment {
			completions = append(completions,
				Completion{Kind: FileItem, Text: linkEscaper.Replace(filepath.ToSlash(relative))})
		} else if target == "" && name == c.file.Name || name == path.Join(directory, source.UnescapePath(target)) {
			for _, heading := range c.listHeadings(name) {
				completions = append(completions,
					Completion{Kind: HeadingItem, Text: target + "#" + heading.ID, Detail: doc.Plain(heading.Inlines)})
			}
		}
	}
	return completions
}

// completeWikilinks lists the chapters' stems or, after a #, the headings of the chapter before it.
func completeWikilinks(c *cursor, prefix string) (completions []Completion) {
	target, _, hasFragment := strings.Cut(prefix, "#")
	for _, name := range c.chapters {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if !hasFragment {
			completions = append(completions, Completion{Kind: FileItem, Text: stem})
		} else if target == "" && name == c.file.Name || strings.EqualFold(stem, target) {
			for _, heading := range c.listHeadings(name) {
				completions = append(completions,
					Completion{Kind: HeadingItem, Text: target + "#" + doc.Plain(heading.Inlines)})
			}
		}
	}
	return completions
}

// completeClasses lists the classes that the book's look and stylesheets select.
func completeClasses(c *cursor, _ string) (completions []Completion) {
	var stylesheets []string
	for _, name := range []string{"base.css", string(c.plan.Design.Look.Style) + ".css"} {
		data, _ := fs.ReadFile(looks.Files, name) // Both are embedded.
		stylesheets = append(stylesheets, string(data))
	}
	for _, name := range c.nameByRealPath {
		if path.Ext(name) == ".css" {
			data, _ := c.snapshot.ReadFile(name) // The check reports an unreadable file.
			stylesheets = append(stylesheets, string(data))
		}
	}
	classes := map[string]bool{doc.ClassSecret: true}
	selectors := cssNonSelectorPattern().ReplaceAllString(strings.Join(stylesheets, "\n"), " ")
	for _, match := range classSelectorPattern().FindAllStringSubmatch(selectors, -1) {
		classes[match[1]] = true
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		completions = append(completions, Completion{Kind: ClassItem, Text: class})
	}
	return completions
}

func completeAttributeKeys(c *cursor, prefix string) (completions []Completion) {
	if prefix == "" && strings.HasSuffix(c.file.Text[:c.offset], "{") {
		return nil // It is more often the first brace of an action.
	}
	for _, key := range syntax.ListAttributeKeys() {
		completions = append(completions, Completion{Kind: KeyItem, Text: key + "="})
	}
	return completions
}

// completeConfig returns the keys that the cursor's table of book.toml accepts or, in a string, file names.
func completeConfig(c *cursor) (start int, completions []Completion) {
	if start, _, isInString := c.findString(); isInString {
		return start, completeFiles(c, c.file.Text[start:c.offset])
	}
	line, offset := c.getLine()
	if !configKeyPrefixPattern().MatchString(line[:offset]) {
		return c.offset, nil
	}
	tableName := ""
	for _, match := range tableHeaderPattern().FindAllStringSubmatch(c.file.Text[:c.offset], -1) {
		tableName = match[1]
	}
	// The half-typed line is a syntax error, so the file is loaded without it.
	overlays := map[string]string{}
	maps.Copy(overlays, c.overlays)
	overlays[workspace.RealPath(c.file.Name)] = c.file.Text[:c.offset-offset] + c.file.Text[c.offset-offset+len(line):]
	plan, _ := project.LoadSnapshot(c.plan.Dir, source.NewSnapshot(overlays))
	if plan == nil || plan.ValidKeys == nil {
		plan = c.plan
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(plan.ValidKeys[tableName]))) {
		completions = append(completions, Completion{Kind: KeyItem, Text: key})
	}
	return c.wordStart, completions
}
