package stylesheet

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/typeset/font"
)

// addFontFaces prepends the @font-face rules that publish the fonts of l. If l.PublishFonts is not set it removes all
// @font-face rules instead, because a print license seldom allows distributing the font file.
func addFontFaces(l design.Look, rules []*css.Rule) []*css.Rule {
	if !l.PublishFonts {
		isFace := func(rule *css.Rule) bool { return rule.AtKeyword == "font-face" }
		css.WalkRules(rules, func(rule *css.Rule) { rule.Rules = slices.DeleteFunc(rule.Rules, isFace) })
		return slices.DeleteFunc(rules, isFace)
	}
	set, _ := font.NewSet(l) // An invalid font is omitted, and the PDF build reports it.
	var faces []*css.Rule
	var fallbacks, variables string
	for i, family := range set.WebFallbacks() {
		name := fmt.Sprint("Book fallback ", i+1)
		faces, fallbacks = append(faces, newFontFaceRules(name, family)...), fmt.Sprintf("%s%q, ", fallbacks, name)
	}
	for _, role := range []struct {
		name, generic string
		*font.Family
	}{{"body", "serif", set.Body}, {"heading", "sans-serif", set.Heading}, {"table", "sans-serif", set.Table},
		{"code", "monospace", set.Code}} {
		faces = append(faces, newFontFaceRules("Book "+role.name, role.WebFaces())...)
		variables += fmt.Sprintf(`--font-%s: "Book %[1]s", %s%s;`, role.name, fallbacks, role.generic)
	}
	for _, name := range collectFamilyNames(rules) {
		faces = append(faces, newFontFaceRules(name, font.BuiltinWebFaces(name))...)
	}
	root, _ := css.Parse("", ":root {"+variables+"}")
	return slices.Concat(faces, root.Rules, rules)
}

// collectFamilyNames returns the font families that rules use, except generic families.
func collectFamilyNames(rules []*css.Rule) (names []string) {
	generic := []string{"serif", "sans-serif", "monospace", "system-ui"}
	css.WalkRules(rules, func(rule *css.Rule) {
		for _, d := range rule.Declarations {
			if d.Name != "font-family" && !strings.HasPrefix(d.Name, "--font-") {
				continue
			}
			for _, family := range d.Values.Split(",") {
				if name := strings.ToLower(
					strings.Trim(family.String(), `"' `),
				); !slices.Contains(generic, name) &&
					!slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	})
	return names
}

func newFontFaceRules(family string, faces []font.WebFace) (rules []*css.Rule) {
	for _, face := range faces {
		weight, slant := fmt.Sprint(face.MinWeight), "normal"
		if face.MaxWeight != face.MinWeight {
			weight += fmt.Sprint(" ", face.MaxWeight)
		}
		if face.Italic {
			slant = "italic"
		}
		digest := sha256.Sum256(face.Data)
		file := &doc.Asset{
			Name: face.Name, Path: fmt.Sprintf("fonts/%s-%x.%s", source.Slug(face.Name), digest[:4], face.Format),
			MediaType: "font/" + face.Format, Digest: digest, Bytes: len(face.Data),
			Read: func() ([]byte, error) { return face.Data, nil },
		}
		rules = append(rules, &css.Rule{AtKeyword: "font-face", Declarations: []css.Declaration{
			{Name: "font-family", Values: css.ParseValues(fmt.Sprintf("%q", family))},
			{Name: "font-weight", Values: css.ParseValues(weight)},
			{Name: "font-style", Values: css.ParseValues(slant)},
			{Name: "font-display", Values: css.ParseValues("swap")},
			{Name: "src", Values: css.Values{{Kind: css.URL, File: file}}},
		}})
	}
	return rules
}
