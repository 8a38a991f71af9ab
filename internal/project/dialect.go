package project

// PlainDialect is the value of the dialect key for Markdown that was written for no particular tool.
const PlainDialect = "plain"

// readDialect reads the dialect key, under which chapters with templates keep another tool's syntax.
func (r *configReader) readDialect(top *configTable) {
	var tool Tool
	if readChoice(top, "dialect", &tool, PlainDialect, Obsidian, Hugo, Jekyll, MkDocs, MdBook); tool == "" {
		return
	}
	r.book.HasDialect = true
	if tool == PlainDialect {
		return
	}
	r.book.Files.Tool = tool
	if tool == Obsidian && r.site.tool != Obsidian {
		r.site = site{tool: Obsidian, hardBreaks: true}
	}
}
