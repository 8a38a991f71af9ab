package html

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

func listPageFiles(paths ...string) (files []string) {
	document := &doc.Document{Name: "GM Guide", Layout: doc.LayoutBook}
	for _, path := range paths {
		document.Chapters = append(document.Chapters, &doc.Chapter{Path: path, Slug: "slug"})
	}
	for _, p := range planSite(design.NewDefault(&doc.Book{Documents: []*doc.Document{document}})).pages[1:] {
		files = append(files, strings.TrimSuffix(p.file, ".html"))
	}
	return files
}

// These are published addresses, so no row may change.
func TestPageNames(t *testing.T) {
	for path, expected := range map[string]string{
		"rules/02_The GM's Épée.md":     "rules-02-the-gms-epee",
		"Größe, Łowca, İlk Chiến.md":    "grosse-lowca-ilk-chien",
		"Döyüş ə.md":                    "doyus-ə",
		"Правила/1. Бой.md":             "правила-1-бой",
		"ΜΆΓΟΣ.md":                      "μάγος",
		"第１章　ダメージ.markdown":             "第1章-ダメージ",
		"전투.md":                         "전투",
		"युद्ध.md":                      "युद्ध",
		"ทำ قتال.md":                    "ทำ-قتال",
		"⚔️ 50% a#b?c:d.md":             "50-a-b-c-d",
		"🎲.md":                          "slug",
		"Index.md":                      "gm-guide-index",
		"COM1.md":                       "gm-guide-com1",
		strings.Repeat("戦", 80) + ".md": strings.Repeat("戦", 53),
	} {
		for _, form := range []norm.Form{norm.NFC, norm.NFD} {
			if actual := listPageFiles(form.String(path))[0]; actual != expected {
				t.Errorf("%q gives %q, expected %q", form.String(path), actual, expected)
			}
		}
	}
}

func TestPageNamesDifferOnEveryFileSystem(t *testing.T) {
	actual := listPageFiles("μαγος.md", "μαγοσ.md", "ΜΑΓΟΣ.md", "бой/1.md", "Бой 1.md")
	expected := []string{"μαγος", "gm-guide-μαγοσ", "gm-guide-μαγος-1", "бой-1", "gm-guide-бой-1"}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
