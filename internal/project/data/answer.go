package data

import (
	"slices"
	"strings"
)

var (
	// negativeWords mean no in a book of any language, since they are unlikely to mean anything else.
	negativeWords = strings.Fields(`no off false nein non nee neen nej nei não nao nie нет ні όχι οχι لا לא いいえ 否 不是
		falsch faux falso onwaar epätosi fałsz nepravda falsk falskt ложь хибність ψευδές
		- -- --- – — − ‐ ― － ✗ ✘ ✕ ❌ ☐`)
	// negativeWordsByLanguage mean something else in other languages: "Ei" is an egg, and "NE" is northeast.
	negativeWordsByLanguage = map[string][]string{
		"cs": {"ne"}, "et": {"ei"}, "fi": {"ei"}, "hr": {"ne"}, "hu": {"nem"}, "lt": {"ne"}, "ro": {"nu"},
		"sl": {"ne"}, "tr": {"hayır"}, "ar": {"كلا"}, "ja": {"なし", "無", "無し", "不可", "×", "ー"},
		"zh": {"不", "无", "無", "没有", "沒有", "×"},
	}
	// answerInitials pairs the initials of yes and no.
	answerInitials = []string{"yn", "jn", "on", "sn", "an", "tn", "ke", "дн", "тн", "νο"}
)

// setLanguage makes the records in value, at any depth, recognize the words for no of language, such as "fi".
func setLanguage(value any, language string) {
	if negativeWordsByLanguage[language] == nil {
		return
	}
	children, _ := value.([]any)
	if r, isRecord := value.(*record); isRecord && r != nil {
		r.language, children = language, r.values
	}
	for _, child := range children {
		setLanguage(child, language)
	}
}

// MeansNo implements rule.Answers.
func (r *record) MeansNo(name string) bool {
	index, found := r.find(name)
	if !found {
		return false
	}
	text, _ := r.values[index].(string)
	if text = strings.TrimSpace(text); text == "" || len(text) > 24 {
		return false
	}
	matches := func(word string) bool { return strings.EqualFold(word, text) }
	return slices.ContainsFunc(negativeWords, matches) || matches(r.noInitials[index]) ||
		slices.ContainsFunc(negativeWordsByLanguage[r.language], matches)
}

// findNoInitial returns the initial of no if column holds only the initials of yes and no in one language, or else "".
// In any other column N may be north, or neutral.
func findNoInitial(column []cell) string {
	contains := func(text string) bool {
		return slices.ContainsFunc(column, func(c cell) bool { return strings.EqualFold(c.text, text) })
	}
	for _, initials := range answerInitials {
		yes, no := string([]rune(initials)[0]), string([]rune(initials)[1])
		isOther := func(c cell) bool {
			return c.text != "" && !strings.EqualFold(c.text, yes) && !strings.EqualFold(c.text, no)
		}
		if !slices.ContainsFunc(column, isOther) && (no == "n" || contains(yes)) {
			return no
		}
	}
	return ""
}
