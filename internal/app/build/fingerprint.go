package build

import (
	"encoding/hex"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project"
	"rulebook/internal/project/design"
	"rulebook/internal/write/md"
)

// computeFingerprints returns a hash of each document's text, links and images, by document name.
func computeFingerprints(book *design.Book) map[string]string {
	fingerprints := map[string]string{}
	for _, document := range book.Documents {
		hasher := memo.NewHasher().AddString(book.Title, book.Subtitle, book.Description, book.Edition)
		for _, cover := range []*doc.Asset{book.Cover, book.BackCover} {
			if cover != nil {
				hasher.AddString(cover.Path)
			}
		}
		hash := hasher.AddString(string(md.RenderDocument(book, document))).Sum()
		fingerprints[document.Name] = hex.EncodeToString(hash[:8])
	}
	return fingerprints
}

// commentOpeners start the constructs of every dialect that can hide text from all editions.
var commentOpeners = []string{"<!--", "%%", "/*", "{%", "{{<"}

func mayContainComment(text string) bool {
	return slices.ContainsFunc(commentOpeners, func(opener string) bool { return strings.Contains(text, opener) })
}

// hasPrivateContent reports whether anything of b is kept out of the public directory. If so, an outdated file there
// may hold text that has since become private.
func (b *Book) hasPrivateContent() bool {
	return b.mayHideText || b.Plan.HasUnpublishedFiles || b.HasSecrets() || b.hasOffSiteDocument() || b.hasPrinter()
}

func (b *Book) hasOffSiteDocument() bool {
	return slices.ContainsFunc(b.Plan.Documents, func(d project.Document) bool { return d.OffSite })
}

func (b *Book) hasPrinter() bool { return len(listPrinterJobs(b.Doc)) > 0 }
