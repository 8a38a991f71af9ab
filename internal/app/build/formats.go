package build

import (
	"rulebook/internal/project/design"
	"rulebook/internal/write"
	"rulebook/internal/write/epub"
	"rulebook/internal/write/foundry"
	"rulebook/internal/write/html"
	"rulebook/internal/write/md"
)

// The formats that have rules of their own. printerFormat is not named by users: it comes with pdfFormat.
const (
	siteFormat    = "html"
	pdfFormat     = "pdf"
	printerFormat = "printer"
	foundryFormat = "foundry"
)

// getFormatFlag returns the value of --format that writes the format called name.
func getFormatFlag(name string) string {
	if name == printerFormat {
		return pdfFormat
	}
	return name
}

// A format is a kind of output.
type format struct {
	name  string
	write write.Func
	// listDownloads lists the files that the site offers, known before they are written.
	listDownloads func(*design.Book) []write.Download
	// linksAssets is set when the files refer to images saved beside them.
	linksAssets bool
	// combinesDocuments is set when one set of files holds all the documents.
	combinesDocuments bool
}

var formats = []format{
	{name: "md", write: md.Write, listDownloads: newDownloadLister("Markdown", ".md"), linksAssets: true},
	{name: siteFormat, write: withFontCheck(html.Write), combinesDocuments: true},
	{name: pdfFormat, write: writePDFs, listDownloads: listPDFDownloads},
	{name: "epub", write: withFontCheck(epub.Write), listDownloads: newDownloadLister("EPUB", ".epub")},
	{name: foundryFormat, write: foundry.Write, listDownloads: foundry.ListDownloads, combinesDocuments: true},
	{name: "png", write: writePNGs},
	{name: printerFormat, write: writePrinterFiles},
}

func newDownloadLister(label, suffix string) func(*design.Book) []write.Download {
	return func(book *design.Book) (downloads []write.Download) {
		for _, document := range book.Documents {
			downloads = append(downloads,
				write.Download{Label: label, Path: document.Name + suffix, Document: document})
		}
		return downloads
	}
}
