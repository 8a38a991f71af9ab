package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rulebook/internal/diag"
)

var (
	annotationTextEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationPropertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// reportDiagnostics prints diagnostics, and returns errReported if they hold an error.
func (a *app) reportDiagnostics(diagnostics diag.List) error {
	fmt.Fprint(a.stderr, EscapeForLog(diagnostics.String()))
	a.writeAnnotations(diagnostics)
	if diagnostics.HasErrors() {
		return errReported
	}
	return nil
}

func isGitHubActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// workflowCommandPattern matches both forms that GitHub's runner obeys.
var workflowCommandPattern = regexp.MustCompile(`(^|[\r\n])[\pZ\pC]*::|##\[`)

// EscapeForLog inserts a backslash into anything in text that GitHub Actions would execute as a workflow command.
func EscapeForLog(text string) string {
	if !isGitHubActions() {
		return text
	}
	return workflowCommandPattern.ReplaceAllStringFunc(text, strings.NewReplacer("::", `\::`, "[", `\[`).Replace)
}

// writeAnnotations puts each diagnostic on its line of a pull request, under GitHub
// Actions. The runner reads both streams, so standard output stays clean for tools.
func (a *app) writeAnnotations(diagnostics diag.List) {
	if !isGitHubActions() {
		return
	}
	for _, diagnostic := range diagnostics {
		location := ""
		if diagnostic.Pos.File != "" {
			location = fmt.Sprintf(" file=%s,line=%d,col=%d", annotationPropertyEscaper.Replace(
				getWorkspacePath(diagnostic.Pos.File)), diagnostic.Pos.Line, diagnostic.Pos.Col)
		}
		fmt.Fprintf(a.stderr, "::%s%s::%s\n", diagnostic.Severity, location,
			annotationTextEscaper.Replace(diagnostic.Message))
	}
}

// getWorkspacePath returns path relative to the repository root, as annotations require.
func getWorkspacePath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), abs); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return path
}
