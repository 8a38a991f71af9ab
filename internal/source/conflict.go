package source

import (
	"strings"

	"rulebook/internal/diag"
)

// CheckConflictMarkers reports the first line that git left to mark a merge conflict.
func (f *File) CheckConflictMarkers() error {
	offset := 0
	for line := range strings.Lines(f.Text) {
		if strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return NewConflictError(f.Pos(offset))
		}
		offset += len(line)
	}
	return nil
}

// NewConflictError is the error for a line that marks a merge conflict.
func NewConflictError(pos diag.Pos) diag.Diagnostic {
	return diag.Errorf(pos,
		"this marks a merge conflict; keep one version, and delete the lines of <<<<<<<, ======= and >>>>>>>")
}
