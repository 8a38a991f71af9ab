package doc

// The classes that position an image or a block.
const (
	ClassLeft     = "left"
	ClassRight    = "right"
	ClassCenter   = "center"
	ClassWide     = "wide"
	ClassFullPage = "full-page"
	// ClassKeep prevents a block from floating or breaking.
	ClassKeep = "keep"
	// ClassSpread puts an image across two facing pages, and ClassFill in the space that is left on its page.
	ClassSpread = "spread"
	ClassFill   = "fill"
	// ClassMarginNote puts a block, a span or an image in the outer margin.
	ClassMarginNote = "margin-note"
	// ClassPageRef makes a link print the page of its target, even in a heading or from another document.
	ClassPageRef = "page-ref"
	// ClassBleed makes the page with its bleed the containing block of an absolutely positioned box.
	ClassBleed = "bleed"
)

// IsAlignment reports whether a class is one that HTML's align attribute can say.
func IsAlignment(class string) bool {
	return class == ClassLeft || class == ClassCenter || class == ClassRight
}

// Placement returns the class that says where an image goes, or "".
func (i *Image) Placement() string {
	for _, class := range [...]string{ClassFullPage, ClassWide, ClassLeft, ClassRight, ClassCenter} {
		if i.Has(class) {
			return class
		}
	}
	return ""
}
