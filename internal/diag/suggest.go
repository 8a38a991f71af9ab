package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxNameLength bounds the quadratic cost of comparing two names.
const maxNameLength = 200

// Suggest returns `; did you mean "x"?` for the known name nearest to a
// misspelled one, or "" when none is near. It ends a message.
func Suggest(name string, known []string) string {
	if len(name) > maxNameLength {
		return ""
	}
	name = strings.ToLower(name)
	best, bestDistance := "", max(2, len(name)/3)+1
	for _, candidate := range known {
		if max(len(candidate)-len(name), len(name)-len(candidate)) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if 2*distance > max(len(name), len(candidate)) {
			continue // Any two short names are only a few letters apart.
		}
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
