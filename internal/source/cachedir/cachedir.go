// Package cachedir locates the caches that persist between builds.
package cachedir

import (
	"os"
	"path/filepath"
)

// Get returns the directory of the named cache, which may not exist yet, or "" if caching is disabled.
func Get(name string) string {
	root := os.Getenv("RULEBOOK_CACHE")
	if root == "" {
		if root, _ = os.UserCacheDir(); root != "" {
			root = filepath.Join(root, "rulebook")
		}
	}
	if root == "" || root == "off" {
		return ""
	}
	return filepath.Join(root, name)
}
