package doc

import "testing"

func TestAnchorsAreGitHubs(t *testing.T) {
	for text, expected := range map[string]string{
		"ΟΔΟΣ": "οδος", "ΣΟΦΟΣ ΛΟΓΟΣ!": "σοφος-λογος", "İ": "i\u0307", "İz Sürme": "i\u0307z-sürme",
		"What's new?": "whats-new",
	} {
		if actual := Anchor(text); actual != expected {
			t.Errorf("%s gave %q, want %q", text, actual, expected)
		}
	}
}
