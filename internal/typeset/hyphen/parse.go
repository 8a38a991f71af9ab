package hyphen

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
)

// Load reads a Hunspell hyph_*.dic file, a TeX pattern file or a bare list of
// patterns. For a nil file it returns nil.
func Load(file *design.File) (*Patterns, diag.List) {
	if file == nil {
		return nil, nil
	}
	p, err := parsePatterns(file.Data)
	if err != nil {
		return nil, diag.List{diag.Errorf(file.Pos, "the hyphenation file %s %v", file.Name, err)}
	}
	return p, nil
}

func parsePatterns(data []byte) (*Patterns, error) {
	text, isDictionary, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	p := &Patterns{
		exceptions:   map[string][]byte{},
		cache:        map[string][]int{},
		isDictionary: isDictionary,
		leftMin:      2,
		rightMin:     3,
	}
	if isDictionary {
		p.rightMin = 2 // As libhyphen has it, where TeX has 3.
	}
	if strings.Contains(text, `\patterns`) {
		p.readTeX(text)
	} else {
		p.readDictionary(text)
	}
	if !p.syllables.hasWeights() {
		return nil, errors.New("holds no patterns; use a hyph_*.dic file or a TeX pattern file")
	}
	return p, nil
}

// encodingNameReplacer converts LibreOffice's encoding names to standard ones.
var encodingNameReplacer = strings.NewReplacer("microsoft-", "", "iso8859-", "iso-8859-")

// decodeText returns the text, without the line that names a dictionary's encoding.
func decodeText(data []byte) (_ string, isDictionary bool, _ error) {
	text := strings.TrimPrefix(string(data), "\uFEFF")
	first, rest, _ := strings.Cut(text, "\n")
	name := encodingNameReplacer.Replace(strings.ToLower(strings.TrimSpace(first)))
	// Aliases such as l2 are patterns too.
	if encoding, err := htmlindex.Get(name); err == nil && len(name) > 3 && !strings.HasPrefix(name, "utf") {
		text, err := encoding.NewDecoder().String(rest)
		return text, true, err
	}
	if !utf8.ValidString(text) {
		return "", false, fmt.Errorf("is not UTF-8, and its first line (%.20q) names no known encoding", first)
	}
	if name == "utf-8" || name == "utf8" {
		return rest, true, nil
	}
	return text, false, nil
}

func (p *Patterns) readDictionary(text string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "%")
		line, _, _ = strings.Cut(line, "#")
		keyword, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch keyword {
		case "LEFTHYPHENMIN":
			p.leftMin = parseMinimum(value, p.leftMin)
		case "RIGHTHYPHENMIN":
			p.rightMin = parseMinimum(value, p.rightMin)
		case "NEXTLEVEL":
			p.compounds, p.syllables = p.syllables, patternTrie{}
		case "COMPOUNDLEFTHYPHENMIN":
			p.compoundLeftMin = parseMinimum(value, p.compoundLeftMin)
		case "COMPOUNDRIGHTHYPHENMIN":
			p.compoundRightMin = parseMinimum(value, p.compoundRightMin)
		case "NOHYPHEN":
		default:
			for pattern := range strings.FieldsSeq(line) {
				p.addPattern(pattern)
			}
		}
	}
}

// parseMinimum returns at least 2, whatever the file specifies.
func parseMinimum(value string, defaultValue int) int {
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil {
		return defaultValue
	}
	return min(max(n, 2), maxWordLength)
}

func (p *Patterns) readTeX(text string) {
	text = regexp.MustCompile(`%.*`).ReplaceAllString(text, "")
	for _, group := range regexp.MustCompile(`\\(patterns|hyphenation)\s*\{([^}]*)`).FindAllStringSubmatch(text, -1) {
		for word := range strings.FieldsSeq(group[2]) {
			if group[1] == "patterns" {
				p.addPattern(word)
			} else {
				p.addException(word)
			}
		}
	}
}

// addPattern ignores a pattern that changes the spelling ("c1k/k=k"), and an invalid one.
func (p *Patterns) addPattern(pattern string) {
	var letters strings.Builder
	weights := make([]byte, 1, maxWordLength)
	for _, r := range pattern {
		switch {
		case r >= '0' && r <= '9':
			weights[len(weights)-1] = byte(r - '0')
		case r == '/' || unicode.IsUpper(r) || len(weights) > maxWordLength:
			return
		default:
			letters.WriteRune(r)
			weights = append(weights, 0)
		}
	}
	if letters.Len() > 0 {
		p.syllables.add(letters.String(), strings.TrimRight(string(weights), "\x00"))
	}
}

func (p *Patterns) addException(word string) {
	word = strings.Map(unicode.ToLower, word)
	weights := []byte{0}
	for _, r := range word {
		if r == '-' {
			weights[len(weights)-1] = 1
		} else {
			weights = append(weights, 0)
		}
	}
	p.exceptions[strings.ReplaceAll(word, "-", "")] = weights
}

func (l *patternTrie) hasWeights() bool {
	for _, weights := range l.weights {
		if weights != "" {
			return true
		}
	}
	return false
}
