package foundry

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"strings"
)

type manifest struct {
	ID            string        `json:"id"`
	Title         string        `json:"title"`
	Description   string        `json:"description,omitempty"`
	Version       string        `json:"version"`
	Authors       []author      `json:"authors,omitempty"`
	Compatibility compatibility `json:"compatibility"`
	Styles        []string      `json:"styles"`
	Packs         []pack        `json:"packs"`
}

type author struct {
	Name string `json:"name"`
}

// compatibility has no "verified" field, because the module has not been tested inside Foundry.
type compatibility struct {
	Minimum string `json:"minimum"`
}

type pack struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Path  string `json:"path"`
	Type  string `json:"type"`
	// Ownership maps each user role to its permission level.
	Ownership map[string]string `json:"ownership,omitempty"`
	records   records
}

// recordHeader holds the fields that every record has.
type recordHeader struct {
	ID    string `json:"_id"`
	Stats struct {
		CoreVersion string `json:"coreVersion"`
	} `json:"_stats"`
}

// newRecordHeader returns a header in Foundry 12's format, which later versions migrate.
func newRecordHeader(id string) recordHeader {
	i := recordHeader{ID: id}
	i.Stats.CoreVersion = "12.331"
	return i
}

type journal struct {
	recordHeader
	Name  string   `json:"name"`
	Sort  int      `json:"sort"`
	Pages []string `json:"pages"`
}

type page struct {
	recordHeader
	Name  string    `json:"name"`
	Type  string    `json:"type"`
	Sort  int       `json:"sort"`
	Title pageTitle `json:"title"`
	Text  pageText  `json:"text"`
}

type pageTitle struct {
	Show  bool `json:"show"`
	Level int  `json:"level"`
}

type pageText struct {
	Format  int    `json:"format"`
	Content string `json:"content"`
}

const (
	htmlFormat = 1
	// sortStep leaves room for a GM to drag a page between two others.
	sortStep = 100_000
)

type rollTable struct {
	recordHeader
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Formula     string   `json:"formula"`
	Replacement bool     `json:"replacement"`
	DisplayRoll bool     `json:"displayRoll"`
	Results     []string `json:"results"`
}

type tableResult struct {
	recordHeader
	Type   string `json:"type"`
	Range  [2]int `json:"range"`
	Weight int    `json:"weight"`
	Drawn  bool   `json:"drawn"`
	Text   string `json:"text"`
}

// newID derives an id from names alone, so that links into the module survive a rebuild.
func newID(names ...string) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	sum := sha256.Sum256([]byte(strings.Join(names, "\x00")))
	id := sum[:16]
	for i, b := range id {
		id[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(id)
}

func encodeJSON(value any, indent string) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return b.Bytes(), err
}
