package doc

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
)

// Attrs holds a node's attributes: {#id .class key=value} in Markdown, or the same in raw HTML. Every dialect's boxes,
// sizes and directives are converted to these.
type Attrs struct {
	// Pos is where they were written.
	Pos diag.Pos
	// ID is unique in the chapter. A Heading keeps its own instead.
	ID       string
	Classes  []string
	Settings []Setting
}

// Setting is a key, in lower case, and its value as written.
type Setting struct {
	Key, Value string
	Pos        diag.Pos
}

// The classes that the parser gives.
const (
	// ClassSidebar marks an alert, callout or admonition, which is laid out as a box.
	ClassSidebar = "sidebar"
	// ClassStatBlock and ClassReadAloud mark a stat block and a passage to read aloud.
	ClassStatBlock = "statblock"
	ClassReadAloud = "read-aloud"
	// ClassSecret marks what players must not see.
	ClassSecret = "secret"
	// ClassForm marks a table to be filled in by hand.
	ClassForm = "form"
	// ClassCalculator marks a Div that only the site shows, because its fields are interactive.
	ClassCalculator = "calculator"
	// ClassRunOn marks a chapter that follows the one before on the same page.
	ClassRunOn = "run-on"
)

// NewClassAttrs returns attributes with only the given classes.
func NewClassAttrs(classes ...string) Attrs { return Attrs{Classes: classes} }

// IsZero reports whether there is no id, class or setting.
func (a Attrs) IsZero() bool { return a.ID == "" && len(a.Classes) == 0 && len(a.Settings) == 0 }

// Has reports whether class is among the classes.
func (a Attrs) Has(class string) bool { return slices.Contains(a.Classes, class) }

// Setting returns the last setting of a key.
func (a Attrs) Setting(key string) (Setting, bool) {
	for _, s := range slices.Backward(a.Settings) {
		if s.Key == key {
			return s, true
		}
	}
	return Setting{}, false
}

// Get returns the value of a key, or "".
func (a Attrs) Get(key string) string {
	s, _ := a.Setting(key)
	return s.Value
}

// AddClass adds the classes that are not yet present. It matches ClassSecret in any letter case, so that a typo cannot
// publish a secret.
func (a *Attrs) AddClass(classes ...string) {
	for _, class := range classes {
		if strings.EqualFold(class, ClassSecret) {
			class = ClassSecret
		}
		if !a.Has(class) {
			a.Classes = append(slices.Clip(a.Classes), class)
		}
	}
}

// RemoveClass removes classes, and reports whether any was there.
func (a *Attrs) RemoveClass(classes ...string) bool {
	before := len(a.Classes)
	a.Classes = slices.DeleteFunc(slices.Clone(a.Classes), func(class string) bool {
		return slices.Contains(classes, class)
	})
	return len(a.Classes) < before
}

// IsBox reports whether the classes set a block apart from the text around it.
func (a Attrs) IsBox() bool {
	return a.Has(ClassSidebar) || a.Has(ClassStatBlock) || a.Has(ClassReadAloud)
}

// Merge adds the attributes of other, whose id and settings take precedence.
func (a *Attrs) Merge(other Attrs) {
	if a.IsZero() {
		a.Pos = other.Pos
	}
	if other.ID != "" {
		a.ID = other.ID
	}
	a.AddClass(other.Classes...)
	a.Settings = append(slices.Clip(a.Settings), other.Settings...)
}

// Attributed is a node that has attributes. An ImageBlock has those of its Image, and a Plot those of its Table.
type Attributed interface{ Attributes() *Attrs }

// Attributes makes every node that embeds Attrs an Attributed.
func (a *Attrs) Attributes() *Attrs { return a }

// Attributes returns those of the image.
func (p *ImageBlock) Attributes() *Attrs { return &p.Image.Attrs }

// Attributes returns those of the table.
func (p *Plot) Attributes() *Attrs { return &p.Table.Attrs }

// GetAttrs returns the attributes of a Block or an Inline, which may have none.
func GetAttrs(node any) Attrs {
	if n, ok := node.(Attributed); ok {
		return *n.Attributes()
	}
	return Attrs{}
}

// SidebarAttrs returns the classes of a sidebar of a kind: "note", "tip",
// "important", "warning" or "caution".
func SidebarAttrs(kind string) Attrs { return NewClassAttrs(ClassSidebar, ClassSidebar+"-"+kind) }

// SidebarKind returns the kind given to SidebarAttrs, or "" if the Div is no sidebar.
func (d *Div) SidebarKind() string {
	if !d.Has(ClassSidebar) {
		return ""
	}
	for _, class := range d.Classes {
		if kind, ok := strings.CutPrefix(class, ClassSidebar+"-"); ok {
			return kind
		}
	}
	return "note"
}

// IsCalculator reports whether a block is one that only the site shows.
func IsCalculator(block Block) bool {
	div, ok := block.(*Div)
	return ok && div.Has(ClassCalculator)
}

// IsForm reports whether the table is to be filled in by hand.
func (t *Table) IsForm() bool { return t.Has(ClassForm) }
