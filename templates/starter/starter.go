// Package starter holds the game that "rulebook init" writes.
package starter

import "embed"

// Files holds files/common, files/js and files/go, and the Go rules. Those
// under files/ are templates, with «these» for delimiters.
//
//go:embed all:files rules/rules.go
var Files embed.FS
