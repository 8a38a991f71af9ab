package rule

// Document is a Record that may be a document of a Foundry pack.
type Document interface {
	// DocumentID returns the record's _id, or "" if it lacks an _id or a name.
	DocumentID() string
}

// DocumentIndex is a book's data, in which Foundry documents can be looked up. Its methods return "" for no match.
type DocumentIndex interface {
	// FindDocumentName returns the name of the document whose _id is id.
	FindDocumentName(id string) string
	// FindSpacedName returns the name that has the letters of key, such as "Dim Light" for "dimlight".
	FindSpacedName(key string) string
}
