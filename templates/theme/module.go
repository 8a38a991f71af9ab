package theme

import (
	"bytes"
	"regexp"
	"sync"
)

// moduleSyntax matches the two module forms that a theme may use, each at the start of a line: a list of named imports
// and the export keyword of a declaration.
var moduleSyntax = sync.OnceValue(func() *regexp.Regexp {
	const namedImports = `import\s*\{(?:\s*[\w$]+\s*,)*\s*[\w$]*\s*\}\s*from\s*["'][^"'\n]+["'];?`
	return regexp.MustCompile(`^(?:` + namedImports + `|export +(async |function|const |let |var |class ))`)
})

// StripModuleSyntax returns source without its imports and export keywords, and the number of statements that it
// changed. Browsers do not load modules from file: URLs, so the build concatenates the results into one classic script,
// in whose shared scope each imported name resolves to its declaration.
func StripModuleSyntax(source []byte) (script []byte, statementCount int) {
	script = make([]byte, 0, len(source))
	for len(source) > 0 {
		if bytes.HasPrefix(source, []byte("import")) || bytes.HasPrefix(source, []byte("export")) {
			if match := moduleSyntax().FindSubmatch(source); match != nil {
				source = source[len(match[0])-len(match[1]):]
				statementCount++
			}
		}
		lineLength := bytes.IndexByte(source, '\n') + 1
		if lineLength == 0 {
			lineLength = len(source)
		}
		script, source = append(script, source[:lineLength]...), source[lineLength:]
	}
	return script, statementCount
}
