package svg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// safeElements cannot run code. Neither can filter primitives, whose names start with "fe".
var safeElements = strings.Fields(`circle clipPath defs desc ellipse filter g image line linearGradient marker mask
	path pattern polygon polyline radialGradient rect stop style svg switch symbol text textPath title tspan use`)

// nonVisualElements are removed without a warning.
var nonVisualElements = []string{"metadata", "view", "cursor", "color-profile"}

// Features lists descriptions of unsupported SVG features, without duplicates.
type Features []string

// Addf adds a description, unless f has it.
func (f *Features) Addf(format string, args ...any) {
	if description := fmt.Sprintf(format, args...); !slices.Contains(*f, description) {
		*f = append(*f, description)
	}
}

// Sanitize removes everything that could run a script or fetch a resource if the file were opened directly, and
// describes what it removed. embedImage converts the address of an image to a data: URL.
func Sanitize(root *Node, embedImage func(address string) (string, error)) Features {
	s := sanitizer{embedImage: embedImage, ids: map[string]bool{}}
	s.sanitizeElement(root)
	return s.removed
}

type sanitizer struct {
	embedImage func(address string) (string, error)
	ids        map[string]bool
	removed    Features
}

// sanitizeElement reports whether n is to be kept.
func (s *sanitizer) sanitizeElement(n *Node) bool {
	switch {
	case n.Name == "":
		return true
	case n.Name == "a":
		n.Name = "g"
		if hasTextContent(n.Parent.Name) {
			n.Name = "tspan"
		}
		n.Set("href", "")
		n.Set("target", "")
	case slices.Contains(nonVisualElements, n.Name), n.Get("requiredExtensions") != "":
		return false
	case n.Name == "flowRoot" && strings.TrimSpace(n.TextContent()) == "":
		return false
	case !slices.Contains(safeElements, n.Name) && !strings.HasPrefix(n.Name, "fe"):
		s.removed.Addf("<%s>", n.Name)
		return false
	}
	if !s.embedReference(n) {
		return false
	}
	if id := n.Get("id"); s.ids[id] {
		n.Set("id", "")
	} else if id != "" {
		s.ids[id] = true
	}
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a Attr) bool {
		isEventHandler := strings.HasPrefix(strings.ToLower(a.Name), "on")
		if isEventHandler {
			s.removed.Addf("the script in %s", a.Name)
		}
		return isEventHandler
	})
	for i, a := range n.Attrs {
		if a.Name != "href" && strings.ContainsAny(a.Value, `(\`) {
			n.Attrs[i].Value = s.sanitizeCSS(a.Value)
		}
	}
	downgradeAttributes(n)
	if n.Name == "style" {
		n.Children = []*Node{{Text: s.sanitizeCSS(n.TextContent()), Parent: n}}
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return !s.sanitizeElement(child) })
	return true
}

// downgradeAttributes rewrites SVG 2 attributes as SVG 1.1, against which e-book stores validate.
func downgradeAttributes(n *Node) {
	for _, property := range [...]string{"paint-order", "vector-effect", "mask-type"} {
		if value := n.Get(property); value != "" {
			n.Set("style", property+":"+value+";"+n.Get("style"))
			n.Set(property, "")
		}
	}
	if n.Name == "stop" && n.Get("offset") == "" {
		n.Set("offset", "0")
	}
}

// embedReference reports whether the target of n's href, if it has one, is now inside the file.
func (s *sanitizer) embedReference(n *Node) bool {
	address := strings.TrimSpace(n.Get("href"))
	switch {
	case address == "", address[0] == '#' && n.Name != "image":
		return true
	case n.Name != "image" && n.Name != "feImage":
		s.removed.Addf("<%s> of %.60s, which is outside the file", n.Name, address)
		return false
	}
	embedded, err := s.embedImage(address)
	if err != nil {
		s.removed.Addf("an <image> (%v)", err)
	}
	n.Set("href", embedded)
	return err == nil
}

// sanitizeCSS disables imports, and every URL that leads outside the file.
func (s *sanitizer) sanitizeCSS(text string) string {
	var out strings.Builder
	for lexer := css.NewLexer(parse.NewInputString(text)); ; {
		kind, raw := lexer.Next()
		token := string(raw)
		lower := strings.ToLower(token)
		hasEscape := strings.Contains(token, `\`) // An escape sequence could encode any name.
		switch kind {
		case css.ErrorToken:
			return out.String()
		case css.URLToken, css.BadURLToken:
			_, address, _ := strings.Cut(lower, "(")
			address = strings.Trim(address, " \t\r\n\"')")
			if kind == css.BadURLToken || !strings.HasPrefix(address, "#") && !strings.HasPrefix(address, "data:") {
				s.removed.Addf("%.60s, which is outside the file", token)
				token = "none"
			}
		case css.AtKeywordToken:
			if lower == "@import" || hasEscape {
				s.removed.Addf("@import")
				token = "@dropped"
			}
		case css.FunctionToken:
			if hasEscape || strings.Contains(lower, "image") || lower == "src(" || lower == "url(" {
				s.removed.Addf("%.60s)", token)
				token = "dropped("
			}
		}
		out.WriteString(token)
	}
}
