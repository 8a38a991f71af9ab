package secret

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source/lazy"
	"rulebook/internal/source/metadata"
)

// NewMarkError returns the error for a secret mark at pos that does not work because of cause.
func NewMarkError(pos diag.Pos, cause string) diag.Diagnostic {
	return diag.Errorf(pos, "%s; write [words]{.secret} within a paragraph, ::: secret above blocks, "+
		"or secret: true in the front matter", cause)
}

// markPattern matches, in text, the syntax that marks a secret or nearly does.
var markPattern = lazy.Regexp(`(?i)(?:[{｛][^{}]*\.|[{<][^{}<>]*\bclass ?=[^{}<>=]*\b)` + markName +
	`|\{\s*secret\s*[}=]|::\s*secret\b|` +
	`(?:\]\{|\{\{|:::|：：：|^;;;|^!!!|^\?\?\?\+?|\[[!！])[\s\p{Z}]*` + markName +
	`|^(?:secret|draft|private) ?[:=] ?(?:true|yes)$`)

const markName = `(?:secrets?|gm|dm|private)\b`

// FindFailedMarks returns an error for each secret mark in chapter that was parsed as text or as another class.
func FindFailedMarks(chapter *doc.Chapter) (errors diag.List) {
	checkText := func(text string, pos diag.Pos) {
		if !mayContainMark(text) {
			return
		}
		if match := markPattern().FindStringIndex(text); match != nil {
			errors.Add(NewMarkError(pos.After(text[:match[0]]), "this secret mark is read as text, and hides nothing"))
		}
	}
	checkClasses := func(attrs doc.Attrs, pos diag.Pos) {
		for _, class := range attrs.Classes {
			if isMisspelledClass(class) && !attrs.Has(doc.ClassSecret) {
				errors.Add(NewMarkError(pos, "the class "+class+" is not secret, and hides nothing"))
			}
		}
	}
	checkClasses(chapter.Attrs, chapter.Pos)
	checkTitle := func(title []doc.Inline) {
		if len(title) > 0 {
			if first, ok := title[0].(*doc.Text); ok {
				checkText(doc.Plain(title), first.Pos)
			}
		}
	}
	checkTitle(chapter.TitleText)
	for block := range chapter.AllBlocks() {
		checkClasses(doc.GetAttrs(block), doc.GetAttrs(block).Pos)
		if text := findCalloutWithoutMark(block); text != nil {
			errors.Add(NewMarkError(text.Pos,
				"a callout needs an exclamation mark, as in [!secret], so this hides nothing"))
		}
	}
	codePartCount := 0
	for inline := range chapter.AllInlines() {
		switch n := inline.(type) {
		case *doc.Text:
			if codePartCount--; codePartCount < 0 {
				checkText(n.Value, n.Pos)
			}
			continue
		case *doc.Code:
			codePartCount = len(n.Parts)
		case *doc.Link:
			if strings.EqualFold(n.URL, "."+doc.ClassSecret) {
				errors.Add(NewMarkError(n.Pos, "these parentheses make a link, and hide nothing"))
			}
			checkTitle(n.TitleText)
		case *doc.Image:
			checkTitle(n.TitleText)
		case *doc.Term:
			checkTitle(n.TitleText)
		}
		checkClasses(doc.GetAttrs(inline), doc.GetAttrs(inline).Pos)
	}
	return errors
}

// findCalloutWithoutMark returns the first text of block if it is a quotation that starts with "[secret]", or nil.
func findCalloutWithoutMark(block doc.Block) *doc.Text {
	quote, isQuote := block.(*doc.Quote)
	if !isQuote || len(quote.Blocks) == 0 {
		return nil
	}
	paragraph, isParagraph := quote.Blocks[0].(*doc.Paragraph)
	if !isParagraph || !strings.HasPrefix(strings.ToLower(doc.Plain(paragraph.Inlines)), "["+doc.ClassSecret+"]") {
		return nil
	}
	text, _ := paragraph.Inlines[0].(*doc.Text)
	return text
}

// mayContainMark is a fast precondition of markPattern.
func mayContainMark(text string) bool {
	const fullWidthPrefix = 0xEF // This is the first UTF-8 byte of full-width punctuation.
	return strings.ContainsAny(text, "{<") || strings.Contains(text, "::") || strings.Contains(text, "[!") ||
		strings.IndexByte(text, fullWidthPrefix) >= 0 || strings.IndexAny(text[:min(len(text), 1)], "!?;") == 0 ||
		strings.HasSuffix(text, "true") || strings.HasSuffix(text, "yes")
}

// IsMisspelledClassAttribute reports whether key, of an HTML attribute, is a near miss for class.
func IsMisspelledClassAttribute(key string) bool {
	return key != "class" && (isTypoOf(key, "class") || key == "classname" || key == "classes")
}

func isMisspelledClass(class string) bool {
	class = strings.ToLower(class)
	return class != doc.ClassSecret && (isTypoOf(class, doc.ClassSecret) ||
		strings.HasPrefix(class, "se") && class != "secure" && levenshtein.ComputeDistance(class, doc.ClassSecret) == 2)
}

// isTypoOf reports whether word differs from intended by at most one letter, or only in the order of its letters.
func isTypoOf(word, intended string) bool {
	sortBytes := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	return max(len(word)-len(intended), len(intended)-len(word)) <= 1 &&
		(levenshtein.ComputeDistance(word, intended) <= 1 || sortBytes(word) == sortBytes(intended))
}

var separatorRemover = strings.NewReplacer("-", "", "_", "", " ", "")

// FindIntendedKey returns the key that would hide the chapter if entry, in its front matter, is a near miss for one.
// Otherwise it returns "".
func FindIntendedKey(entry *metadata.Node) string {
	written := strings.ToLower(entry.Key)
	if entry.Kind != metadata.Scalar ||
		slices.Contains(strings.Fields("secret draft private publish published dg-publish"), written) {
		return ""
	}
	key := strings.TrimPrefix(separatorRemover.Replace(written), "is")
	// A real word is a near miss only with a boolean value, so that a note may have secrets: or craft: of its own.
	isWord := slices.Contains(strings.Fields("secrets secrete drafts drift raft craft graft daft primate"), key)
	for _, intended := range []string{"secret", "draft", "private"} {
		if isTypoOf(key, intended) && !entry.IsFalse() &&
			(!isWord || entry.IsTrue() && key[0] == intended[0] && key != "drift") {
			return intended
		}
	}
	switch {
	case entry.IsFalse() && (isTypoOf(key, "publish") || isTypoOf(key, "published") || isTypoOf(key, "dgpublish")):
		return "publish"
	case entry.IsTrue() && slices.Contains([]string{"gm", "dm", "gmonly", "dmonly"}, key):
		return "secret"
	}
	return ""
}
