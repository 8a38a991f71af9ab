// Package rulebooktest makes a stale figure fail a game's own tests.
package rulebooktest

import (
	"testing"

	"rulebook"
	"rulebook/internal/app/cli"
)

// Check fails the test unless the book in dir, or every book under its content
// folder, equals its goldens and has no lint findings:
//
//	func TestBook(t *testing.T) { rulebooktest.Check(t, ".", game) }
func Check(tb testing.TB, dir string, games ...rulebook.Game) {
	tb.Helper()
	if err := rulebook.Check(dir, games...); err != nil {
		tb.Error("\n" + cli.EscapeForLog(err.Error()))
	}
}
