package pdf

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// resources holds the font subsets and images of a document, in order of first use.
type resources struct {
	colors        colorModel
	subsets       []*subset
	subsetIndexes map[*font.Face]int
	images        []*imageResource
	// imageIndexes is keyed by Asset.Path, which is unique for each content.
	imageIndexes map[string]int
	// object is the number of the resource dictionary that all pages share. entries holds its subdictionaries, such as
	// "Font".
	object  int
	entries map[string]*buffer
}

func collectResources(d *frame.Document) *resources {
	r := &resources{subsetIndexes: map[*font.Face]int{}, imageIndexes: map[string]int{}, entries: map[string]*buffer{}}
	for _, page := range d.Pages {
		r.addTexts(page.Items)
		for placed := range d.PlacedImages(page) {
			r.addImage(placed, d.VectorImages[placed.Asset.Path])
		}
	}
	return r
}

func (r *resources) addTexts(items []frame.Item) {
	for item := range frame.AllItems(items) {
		if text, ok := item.(frame.Text); ok {
			r.addText(&text)
		}
	}
}

// register adds object to the subdictionary kind under name.
func (r *resources) register(kind, name string, object int) {
	if r.entries[kind] == nil {
		r.entries[kind] = new(buffer)
	}
	r.entries[kind].write("/" + name + " ").writeRef(object)
}

// resource is an object that is created while a sheet is drawn.
type resource struct {
	kind, name string
	object     object
}

// useResource returns the name operand that refers to o, a resource of a kind such as "ExtGState" or "XObject". The
// name is a hash of o, so sheets that are drawn concurrently share one copy.
func (c *canvas) useResource(kind string, o object) string {
	sum := sha256.Sum256(slices.Concat(o.entries, o.stream))
	name := fmt.Sprintf("R%x", sum[:8])
	c.usedResources = append(c.usedResources, resource{kind, name, o})
	return "/" + name + " "
}

// formatPlaceholder returns a placeholder for a reference to the earlier resource name. addResources resolves it.
func formatPlaceholder(name string) string { return "@" + name[1:] }

var placeholderPattern = regexp.MustCompile(`@R[0-9a-f]+`)

// addResources writes the resource dictionary. It must follow every other call to register.
func (r *renderer) addResources() {
	numbers := map[string]int{}
	add := func(all []resource) {
		for _, used := range all {
			if numbers[used.name] == 0 {
				used.object.entries = placeholderPattern.ReplaceAllFunc(used.object.entries, func(name []byte) []byte {
					return *new(buffer).writeRef(numbers[string(name[1:])])
				})
				numbers[used.name] = r.file.addObject(used.object)
				r.resources.register(used.kind, used.name, numbers[used.name])
			}
		}
	}
	for _, p := range r.resources.images {
		add(p.usedResources)
	}
	for i := range r.sheetContents {
		add(r.sheetContents[i].usedResources)
	}
	var all buffer
	for _, kind := range slices.Sorted(maps.Keys(r.resources.entries)) {
		all.write("/" + kind + "<<").write(string(*r.resources.entries[kind])).write(">>")
	}
	r.file.putObject(r.resources.object, object{entries: all})
}
