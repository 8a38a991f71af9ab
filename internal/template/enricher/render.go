package enricher

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

var (
	rollNames = strings.Fields("r roll gmr gmroll br broll blindroll sr selfroll pr publicroll")
	// linkNames include the forms from before @UUID, such as @Compendium[pack.id].
	linkNames = strings.Fields("uuid embed compendium actor item journalentry rolltable macro scene cards playlist")

	documentIDPattern = lazy.Regexp(`^[A-Za-z0-9]{16}$`)
	// namePattern matches a name of 16 letters, such as Disintegrations, which no random ID resembles.
	namePattern      = lazy.Regexp(`^[A-Z][a-z]+$`)
	variablePattern  = lazy.Regexp(`@[\w.-]*\w`)
	flavorPattern    = lazy.Regexp(`\[([^\]]*)\]`)
	camelCasePattern = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	// argumentPattern matches key=value, key:value or a word. A value may be quoted.
	argumentPattern = lazy.Regexp(`(?:([A-Za-z]\w*)[=:])?(?:"([^"]*)"|([^\s|]+))`)
)

// abbreviations are the keys of abilities and skills in the checks and saves of fifth-edition systems.
var abbreviations = map[string]string{
	"str": "Strength", "dex": "Dexterity", "con": "Constitution", "int": "Intelligence", "wis": "Wisdom",
	"cha": "Charisma", "acr": "Acrobatics", "ani": "Animal Handling", "arc": "Arcana", "ath": "Athletics",
	"dec": "Deception", "his": "History", "ins": "Insight", "itm": "Intimidation", "inv": "Investigation",
	"med": "Medicine", "nat": "Nature", "prc": "Perception", "prf": "Performance", "per": "Persuasion",
	"rel": "Religion", "slt": "Sleight of Hand", "ste": "Stealth", "sur": "Survival",
}

const needsFoundry = "needs Foundry"

// render returns the replacement of e, ignoring its label. problem says why that may be incomplete, or is "".
func (e enricher) render(documents rule.DocumentIndex) (replacement Segment, problem string) {
	args := parseArguments(e.body)
	switch {
	case slices.Contains(linkNames, e.name):
		return e.renderLink(documents)
	case e.name == "" || slices.Contains(rollNames, e.name):
		replacement.Text = formatFormula(flavorPattern().ReplaceAllString(e.body, ""))
	case e.name == "reference":
		replacement.Text = formatKey(cmp.Or(strings.Join(args.words, " "), args.firstValue), documents)
	case slices.Contains([]string{"check", "save", "skill", "tool", "concentration"}, e.name):
		replacement.Text = formatCheck(e.name, args)
	case slices.Contains([]string{"damage", "heal", "healing", "attack", "award"}, e.name):
		replacement.Text = formatAmount(e.name, args)
	case e.name == "template" && args.named["distance"] != "":
		replacement.Text = args.named["distance"] + "-foot " + cmp.Or(args.named["type"], strings.Join(args.words, " "))
	default:
		words := slices.DeleteFunc(args.words, func(word string) bool { return strings.ContainsAny(word, "@[].") })
		if problem = needsFoundry; e.name != "lookup" {
			replacement.Text = strings.Join(words, " ")
		}
	}
	if replacement.IsGenerated = true; replacement.Text == "" {
		problem = needsFoundry
	}
	return replacement, problem
}

func (e enricher) renderLink(documents rule.DocumentIndex) (link Segment, problem string) {
	uuid, _, _ := strings.Cut(e.body, "#")
	if e.name == "embed" {
		args := parseArguments(e.body)
		uuid = cmp.Or(args.named["uuid"], strings.Join(args.words[:min(len(args.words), 1)], ""))
		problem = "cannot be embedded"
	}
	key := uuid[strings.LastIndexByte(uuid, '.')+1:]
	link = Segment{IsGenerated: true, DocumentID: key}
	if documents != nil && e.label == "" {
		link.Text = documents.FindDocumentName(key)
	}
	// Some systems write a document's name in place of its ID.
	if link.Text == "" && (!documentIDPattern().MatchString(key) || namePattern().MatchString(key)) {
		link.Text = key
	} else if link.Text == "" && e.label == "" {
		problem = "has no label, and its document is not in the book's data"
	}
	return link, problem
}

// arguments are the space-separated or bar-separated parts of an enricher.
type arguments struct {
	words []string
	named map[string]string
	// firstValue is that of the first named argument.
	firstValue string
}

func parseArguments(body string) arguments {
	args := arguments{named: map[string]string{}}
	for _, match := range argumentPattern().FindAllStringSubmatch(body, -1) {
		if value := match[2] + match[3]; match[1] == "" {
			args.words = append(args.words, value)
		} else {
			args.named[strings.ToLower(match[1])], args.firstValue = value, cmp.Or(args.firstValue, value)
		}
	}
	return args
}

// removeFormat removes the words that only select a format, and reports whether that is a long one.
func (a *arguments) removeFormat() (isLong bool) {
	isLong = a.named["format"] == "long" || a.named["format"] == "extended"
	a.words = slices.DeleteFunc(a.words, func(word string) bool {
		isLong = isLong || word == "long" || word == "extended"
		return slices.Contains([]string{"long", "extended", "short", "average"}, word)
	})
	return isLong
}

// formatFormula returns a roll's formula without its comment, with each variable in words: @item.level is item level.
func formatFormula(formula string) string {
	formula, _, _ = strings.Cut(formula, "#")
	formula = variablePattern().ReplaceAllStringFunc(formula, func(variable string) string {
		keys := slices.DeleteFunc(strings.Split(variable[1:], "."), func(key string) bool {
			return slices.Contains([]string{"attributes", "details", "system", "value"}, key)
		})
		return camelCasePattern().ReplaceAllString(strings.Join(keys[max(len(keys)-2, 0):], " "), "$1 $2")
	})
	return strings.Join(strings.Fields(strings.NewReplacer("*", "×", `"`, "").Replace(formula)), " ")
}

// formatKey returns the key of a rule in words: difficultTerrain is Difficult Terrain.
func formatKey(key string, documents rule.DocumentIndex) string {
	const minCompoundLength = 8
	if documents != nil && len(key) >= minCompoundLength && key == strings.ToLower(key) && !strings.Contains(key, " ") {
		key = cmp.Or(documents.FindSpacedName(key), key)
	}
	words := strings.Fields(camelCasePattern().ReplaceAllString(strings.ReplaceAll(key, "-", " "), "$1 $2"))
	for i, word := range words {
		words[i] = source.Capitalize(word)
	}
	return strings.Join(words, " ")
}

// formatCheck returns text such as "DC 15 Wisdom (Perception)". A DC that depends on an actor is omitted.
func formatCheck(name string, args arguments) string {
	isLong, dc := args.removeFormat(), args.named["dc"]
	var subjects, parts []string
	for _, word := range slices.Concat([]string{args.named["ability"], args.named["type"]}, args.words,
		[]string{args.named["skill"], args.named["tool"]}) {
		switch {
		case word == "" || strings.Contains(word, "@"):
		case strings.Trim(word, "0123456789") == "":
			dc = word
		case word == "basic" || word == "passive":
			parts = append(parts, word)
		default:
			alternatives := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == ',' })
			for i, key := range alternatives {
				alternatives[i] = cmp.Or(abbreviations[strings.ToLower(key)], formatKey(key, nil))
			}
			subjects = append(subjects, strings.Join(alternatives, " or "))
		}
	}
	if dc != "" && strings.Trim(dc, "0123456789") == "" {
		parts = slices.Insert(parts, 0, "DC "+dc)
	}
	switch {
	case name == "concentration":
		parts = append(parts, "Concentration")
	case len(subjects) > 1 && name != "save":
		parts = append(parts, subjects[0], "("+strings.Join(subjects[1:], " or ")+")")
	case len(subjects) > 0:
		parts = append(parts, strings.Join(subjects, " or "))
	default:
		return ""
	}
	if isLong && (name == "save" || name == "concentration") {
		parts = append(parts, "saving throw")
	} else if isLong {
		parts = append(parts, "check")
	}
	return strings.Join(parts, " ")
}

// formatAmount returns a formula followed by its type, such as "2d6 fire", or "" if the formula is not given.
func formatAmount(name string, args arguments) string {
	isLong := args.removeFormat()
	formula := strings.TrimSpace(args.named["formula"] + " " + strings.Join(args.words, " "))
	if formula == "" {
		return ""
	}
	formula = strings.ReplaceAll(flavorPattern().ReplaceAllString(formula, " $1"), ",", ", ")
	text := formatFormula(formula + " " + strings.ReplaceAll(args.named["type"], "/", " or "))
	if isLong && name == "damage" {
		text += " damage"
	}
	return text
}
