package build

import (
	"os"
	"path/filepath"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/template/expand"
)

// checkSideFile reports a side file that has no chapter, whose marks would otherwise be lost silently.
func checkSideFile(path string) diag.List {
	stem, isSideFile := strings.CutSuffix(path, expand.SideFileSuffix)
	if !isSideFile {
		return nil
	}
	for _, extension := range []string{".md", ".markdown", ".MD"} {
		if _, err := os.Stat(stem + extension); err == nil {
			return nil
		}
	}
	return diag.List{diag.Errorf(diag.Start(filepath.ToSlash(path)),
		"this side file has no chapter %s.md in its directory; rename or delete it", filepath.Base(stem))}
}
