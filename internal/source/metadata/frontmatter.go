package metadata

import (
	"encoding/json/jsontext"
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/source/lazy"
)

// maxFrontMatterSize is in bytes.
const maxFrontMatterSize = 64 << 10

// FrontMatter is the metadata at the top of a chapter: YAML between lines of ---, TOML between lines of +++, or a JSON
// object.
type FrontMatter struct {
	// Text is the metadata without its delimiters, and starts at the byte offset Start.
	Text string
	// End is the offset after the closing line, or 0 if there is no front matter.
	Start, End int
	Format     Format
	// Root is set by ParseFrontMatter. It is nil if there is no front matter, or if that has a syntax error.
	Root *Node
}

var (
	// hidingKeys hide a chapter when true, and publishingKeys when false.
	hidingKeys     = []string{"draft", "private"}
	publishingKeys = []string{"publish", "published", "dg-publish"}

	commonKeyLine = lazy.Regexp(`(?m)^(title|draft|publish|published|private|secret|tags|aliases|layout):`)
	privacyLine   = lazy.Regexp(`(?im)^["']?(?:(?:draft|private|secret)["']?\s*[:=]\s*["']?(?:true|yes|on|1)|` +
		`(?:publish|published|dg-publish)["']?\s*[:=]\s*["']?(?:false|no|off|0))["']?\s*(?:#.*)?$`)
	jsonObjectStart = lazy.Regexp(`^\{\s*"[^"\n]*"\s*:`)
)

const secretKey = "secret"

// FindFrontMatter returns the front matter of markdown without parsing it. A chapter may also start with a thematic
// break, so the text must start with a key or contain a common one. After blank lines it must contain a common one.
func FindFrontMatter(markdown string) FrontMatter {
	frontMatter, _ := delimitFrontMatter(markdown)
	return frontMatter
}

// delimitFrontMatter is FindFrontMatter. It returns an error for a block that hides the chapter but is never closed.
func delimitFrontMatter(markdown string) (FrontMatter, error) {
	blankLength := len(markdown) - len(strings.TrimLeft(markdown, " \t\n"))
	if strings.HasPrefix(markdown[blankLength:], "{") && jsonObjectStart().MatchString(markdown[blankLength:]) {
		return delimitJSON(markdown, blankLength), nil
	}
	firstLine, rest, _ := strings.Cut(markdown[blankLength:], "\n")
	delimiter := strings.TrimRight(firstLine, " \t")
	f := FrontMatter{Start: blankLength + len(firstLine) + 1, Format: YAML}
	if delimiter == "+++" {
		f.Format = TOML
	} else if delimiter != "---" {
		return FrontMatter{}, nil
	}
	length := 0
	for line := range strings.Lines(rest) {
		if closing := strings.TrimRight(line, " \t\n"); closing == delimiter || closing == "..." && f.Format == YAML {
			f.Text, f.End = rest[:length], f.Start+length+len(line)
			if blankLength == 0 && (f.Text == "" || f.startsWithKey()) ||
				commonKeyLine().MatchString(f.Text) || privacyLine().MatchString(f.Text) {
				return f, nil
			}
			return FrontMatter{}, nil
		}
		length += len(line)
	}
	if paragraph, _, _ := strings.Cut(rest, "\n\n"); privacyLine().MatchString(paragraph) {
		return FrontMatter{}, newError(blankLength, "this front matter is never closed; add a line of %s", delimiter)
	}
	return FrontMatter{}, nil
}

// delimitJSON returns the JSON object at the offset start. An invalid one extends to the end of markdown.
func delimitJSON(markdown string, start int) FrontMatter {
	f := FrontMatter{Text: markdown[start:], Start: start, End: len(markdown), Format: JSON}
	decoder := jsontext.NewDecoder(strings.NewReader(f.Text), jsontext.AllowDuplicateNames(true))
	if decoder.SkipValue() == nil {
		f.Text = f.Text[:decoder.InputOffset()]
		f.End = len(markdown) - len(strings.TrimPrefix(strings.TrimLeft(markdown[start+len(f.Text):], " \t"), "\n"))
	}
	return f
}

func (f FrontMatter) startsWithKey() bool {
	for line := range strings.Lines(f.Text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if f.Format == TOML {
			return strings.Contains(line, "=") || line[0] == '['
		}
		key, _, found := strings.Cut(line+" ", ": ")
		return found && f.Text[0] != '\n' && !strings.ContainsFunc(strings.TrimPrefix(key, "{"), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_."'`, r)
		})
	}
	return false
}

// ParseFrontMatter finds and parses the front matter of markdown. The error is an *Error, and must stop the build:
// the unreadable part may be what hides the chapter.
func ParseFrontMatter(markdown string) (FrontMatter, error) {
	f, err := delimitFrontMatter(markdown)
	if f.End == 0 {
		return f, err
	}
	if len(f.Text) > maxFrontMatterSize {
		return f, newError(f.Start, "this front matter is over the limit of %d KB", maxFrontMatterSize>>10)
	}
	if f.Root, err = parseAt(f.Text, f.Format, f.Start); err != nil {
		return f, newError(GetErrorOffset(err), "this front matter is %v", err)
	}
	for _, entry := range f.Root.Entries() {
		key := strings.ToLower(entry.Key)
		isDate := key == "published" && strings.ContainsFunc(entry.Text, unicode.IsDigit)
		isBooleanKey := key == secretKey || slices.Contains(hidingKeys, key) || slices.Contains(publishingKeys, key)
		if _, ok := entry.Bool(); !ok && isBooleanKey && !isDate && entry.Kind != Null {
			return f, newError(entry.Offset, "%s must be true or false, as it decides whether the chapter is published",
				entry.Key)
		}
	}
	return f, nil
}

// IsDraft reports whether the chapter is never published, by a key of Hugo, Jekyll or Obsidian.
func (f FrontMatter) IsDraft() bool {
	return f.hasEntry(hidingKeys, (*Node).IsTrue) || f.hasEntry(publishingKeys, (*Node).IsFalse)
}

// IsSecret reports whether the chapter is for the GM only.
func (f FrontMatter) IsSecret() bool { return f.hasEntry([]string{secretKey}, (*Node).IsTrue) }

// hasEntry reports whether any entry with one of keys satisfies matches, so that a duplicate key cannot unhide.
func (f FrontMatter) hasEntry(keys []string, matches func(*Node) bool) bool {
	return slices.ContainsFunc(f.Root.Entries(), func(entry *Node) bool {
		return slices.Contains(keys, strings.ToLower(entry.Key)) && matches(entry)
	})
}
