package pdf

import (
	"os"
	"strconv"
	"time"
)

// writePDFXInfo writes the entries that PDF/X-1a requires in the information dictionary. They include dates, which are
// fixed unless SOURCE_DATE_EPOCH is set, so that the output is deterministic.
func writePDFXInfo(info *buffer) {
	date := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		date = time.Unix(seconds, 0).UTC()
	}
	for _, key := range []string{"/CreationDate", "/ModDate"} {
		info.write(key).writeString(date.Format("D:20060102150405Z"))
	}
	info.write("/GTS_PDFXVersion(PDF/X-1:2001)/GTS_PDFXConformance(PDF/X-1a:2001)/Trapped/False")
}

// writeOutputIntent embeds the press profile. A file without one names a registered printing condition.
func (r *renderer) writeOutputIntent(catalog *buffer) {
	catalog.write("/OutputIntents[<</Type/OutputIntent/S/GTS_PDFX")
	if s := r.options.OutputIntent; s != nil {
		profile := r.file.addObject(object{entries: buffer("/N 4"), stream: s.Profile, deflate: true})
		catalog.write("/OutputConditionIdentifier(Custom)/Info").writeText(s.Description)
		catalog.write("/DestOutputProfile ").writeRef(profile)
	} else {
		catalog.write("/OutputConditionIdentifier(CGATS TR 001)/RegistryName(http://www.color.org)/Info(SWOP)")
	}
	catalog.write(">>]")
}
