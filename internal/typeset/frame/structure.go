package frame

// Role is the structure type of an Element, by its name in tagged PDF.
type Role string

// The roles. A List holds ListItems, each a Label and a ListBody. A Table
// holds Rows, perhaps grouped in a TableHead and a TableBody, after an optional
// Caption. Contents holds ContentsItems.
const (
	RoleDocument     Role = "Document"
	RoleSection      Role = "Sect"
	RoleDivision     Role = "Div"
	RoleHeading      Role = "H"
	RoleParagraph    Role = "P"
	RoleQuote        Role = "BlockQuote"
	RoleCaption      Role = "Caption"
	RoleContents     Role = "TOC"
	RoleContentsItem Role = "TOCI"
	RoleIndex        Role = "Index"
	RoleList         Role = "L"
	RoleListItem     Role = "LI"
	RoleLabel        Role = "Lbl"
	RoleListBody     Role = "LBody"
	RoleTable        Role = "Table"
	RoleTableHead    Role = "THead"
	RoleTableBody    Role = "TBody"
	RoleRow          Role = "TR"
	RoleHeaderCell   Role = "TH"
	RoleCell         Role = "TD"
	RoleFigure       Role = "Figure"
	RoleNote         Role = "Note"
	RoleReference    Role = "Reference"
	RoleLink         Role = "Link"
	RoleForm         Role = "Form"
	RoleCode         Role = "Code"
)

// Scope says whether a header cell applies to its column or its row.
type Scope uint8

// The scopes.
const (
	ScopeColumn Scope = iota
	ScopeRow
)

// Element is a node of the structure tree.
//
// Children are read in order, regardless of their positions. An element's own items are merged with its children in
// painting order, so a paragraph may contain text, a link and more text. An element with no items in its subtree is
// omitted, unless it is a row or cell of a table that has some.
type Element struct {
	Role Role
	// Alt describes a figure.
	Alt      string
	Children []*Element
	// Level is a heading's, from 1. Levels may be skipped.
	Level int
	// ExtraColumns and ExtraRows count what a cell spans beyond its own.
	ExtraColumns, ExtraRows int32
	Scope                   Scope
	// Ordered marks a numbered list.
	Ordered bool
}

// Add appends a new child and returns it. If e is nil, which stands for an artifact, it returns nil.
func (e *Element) Add(role Role) *Element {
	if e == nil {
		return nil
	}
	child := &Element{Role: role}
	e.Children = append(e.Children, child)
	return child
}
