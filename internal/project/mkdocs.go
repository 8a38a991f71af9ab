package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rulebook/internal/source/metadata"
)

// mkDocsDefaultExcludes precedes every exclude_docs.
const mkDocsDefaultExcludes = ".*\n/templates/\n"

func readMkDocsSite(files *siteFiles) site {
	const configName = "mkdocs.yml"
	config := files.readConfig(configName, "mkdocs.yaml")
	if config == nil {
		return site{}
	}
	config = mergeMkDocsParents(files, configName, config)
	pageDirectory := cmp.Or(config.Get("docs_dir").String(), "docs")
	excluded := mkDocsDefaultExcludes + strings.Join(config.Get("exclude_docs").Strings(), "\n")
	drafts := strings.Join(config.Get("draft_docs").Strings(), "\n")
	var expressions []string
	for _, plugin := range config.Get("plugins").Items() {
		for _, glob := range plugin.Get("exclude", "glob").Strings() {
			expressions = append(expressions, convertGlob(glob, acrossSegments))
		}
		for _, expression := range plugin.Get("exclude", "regex").Strings() {
			expressions = append(expressions, "^(?:"+expression+")")
		}
	}
	pluginPatterns := files.compilePatterns(configName, expressions)
	isExcluded := func(file string) bool {
		page, inside := cutDirectory(file, pageDirectory)
		return inside && page != "" &&
			(isGitIgnored(excluded, page) || isGitIgnored(drafts, page) || matchesAnyPattern(pluginPatterns, page))
	}
	return site{
		tool: MkDocs, title: config.Get("site_name").String(), pageDirectory: pageDirectory,
		navigationOrder: listNavigationPages(config.Get("nav"), map[*metadata.Node]bool{}),
		isExcluded:      isExcluded,
		isUnpublished: func(file string) bool {
			if _, inside := cutDirectory(file, pageDirectory); !inside {
				return false
			}
			// README.md and index.md would have one URL, and index.md wins.
			index := path.Join(path.Dir(file), "index.md")
			return path.Base(file) == "README.md" && files.exists(index) && !isExcluded(index) ||
				isHiddenByMetaFile(files, file)
		},
	}
}

// mergeMkDocsParents follows the INHERIT keys of config, which was read from the file name.
func mergeMkDocsParents(files *siteFiles, name string, config *metadata.Node) *metadata.Node {
	visited := []string{name}
	for parent := config; parent.Get("INHERIT") != nil; config = metadata.Merge(parent, config) {
		parentName := path.Join(path.Dir(name), parent.Get("INHERIT").String())
		if parent = files.readConfig(parentName); parent == nil || slices.Contains(visited, parentName) {
			files.reportError(name, "INHERIT names %s, which is missing or inherits from itself", parentName)
			break
		}
		name, visited = parentName, append(visited, parentName)
	}
	return config
}

// isHiddenByMetaFile applies the .meta.yml files of Material for MkDocs, whose values a directory's pages inherit.
func isHiddenByMetaFile(files *siteFiles, file string) bool {
	var inherited *metadata.Node
	for directory := path.Dir(file); directory != "."; directory = path.Dir(directory) {
		inherited = metadata.Merge(files.readConfig(path.Join(directory, ".meta.yml")), inherited)
	}
	if inherited == nil || !isMarkdown(file) {
		return false
	}
	pageValues := files.readFrontMatter(file)
	return isHiddenByInheritance(pageValues, metadata.Merge(inherited, pageValues))
}

// listNavigationPages returns the Markdown files under node. visited keeps YAML aliases from multiplying the work.
func listNavigationPages(node *metadata.Node, visited map[*metadata.Node]bool) (pages []string) {
	if node == nil || visited[node] {
		return nil
	}
	if visited[node] = true; isMarkdown(node.Text) {
		return []string{path.Clean(node.Text)}
	}
	for _, child := range node.Children {
		pages = append(pages, listNavigationPages(child, visited)...)
	}
	return pages
}
