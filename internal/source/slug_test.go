package source

import (
	"strings"
	"testing"
)

func TestSlug(t *testing.T) {
	for name, expected := range map[string]string{
		"rules/02_The GM's Épée":   "rules-02-the-gms-epee",
		"Größe, Œuvre, Łowca":      "grosse-oeuvre-lowca",
		"../..":                    "",
		"Бой":                      "",
		strings.Repeat("abc ", 50): strings.Repeat("abc-", 19) + "abc",
	} {
		if actual := Slug(name); actual != expected {
			t.Errorf("Slug(%q) = %q, expected %q", name, actual, expected)
		}
	}
}
