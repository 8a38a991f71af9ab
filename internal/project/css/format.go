package css

import (
	"strconv"
	"strings"

	"rulebook/internal/diag"
)

// ParseValues converts text to component values, ignoring syntax errors.
func ParseValues(text string) Values {
	values, _ := tokenize(text, diag.Pos{})
	return values
}

// String returns the source text of values, without comments.
func (values Values) String() string {
	var w writer
	w.writeValues(values)
	return w.String()
}

// Format returns rules as CSS, one per line. The URL of each file is baseURL followed by the file's path.
func Format(rules []*Rule, baseURL string) string {
	w := writer{baseURL: baseURL, usesOutputPaths: true}
	w.writeRules(rules)
	return w.String()
}

type writer struct {
	strings.Builder
	baseURL         string
	usesOutputPaths bool
}

func (w *writer) writeValues(values Values) {
	for i, v := range values {
		if i > 0 && v.SpaceBefore {
			w.WriteByte(' ')
		}
		switch {
		case v.File != nil && w.usesOutputPaths:
			w.WriteString("url(" + strconv.Quote(w.baseURL+v.File.Path) + ")")
		case v.Kind == Function || v.Kind == Block:
			w.WriteString(v.source)
			w.writeValues(v.Args)
			w.WriteString(closingBrackets[v.source[len(v.source)-1:]])
		default:
			w.WriteString(v.source)
		}
	}
}

func (w *writer) writeRules(rules []*Rule) {
	for _, rule := range rules {
		if rule.AtKeyword != "" {
			w.WriteString("@" + rule.AtKeyword + " ")
		}
		w.writeValues(rule.Prelude)
		if rule.IsStatement {
			w.WriteString(";\n")
			continue
		}
		w.WriteString(" {")
		for _, d := range rule.Declarations {
			w.WriteString(" " + d.Name + ": ")
			if w.writeValues(d.Values); d.Important {
				w.WriteString(" !important")
			}
			w.WriteByte(';')
		}
		if len(rule.Rules) > 0 {
			w.WriteByte('\n')
			w.writeRules(rule.Rules)
		}
		w.WriteString(" }\n")
	}
}
