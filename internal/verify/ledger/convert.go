package ledger

// This file holds everything that is known of formats 1 and 2.

import (
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/verify/figure"
)

// ObsoleteFile is the file that format 2 kept in each golden directory, and that an update removes.
const ObsoleteFile = "fingerprints"

const maxUnpackedBytes = 64 << 20

// hashPrefix starts a probe result that is known only by its hash. No real result has a control character.
const hashPrefix = "\x00"

// convertRecord decodes a line of format 1 or 2 by rewriting it as lines of the current format.
func (d *decoder) convertRecord(fields []string) bool {
	switch keyword := fields[0]; {
	case len(fields) < 2:
		return false
	case keyword == "packed": // A table's runs, in deflate and base64.
		compressed := base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(fields[1]))
		runs, err := io.ReadAll(io.LimitReader(flate.NewReader(compressed), maxUnpackedBytes))
		return err == nil && d.decodeContinuation(strings.Split("\t"+string(runs), "\t"))
	case keyword == nearbyKeyword: // Each further field is a run of results, separated by spaces.
		probe := ProbeResults{Call: fields[1]}
		for _, run := range fields[2:] {
			probe.Results = append(probe.Results,
				strings.Split(strings.ReplaceAll(" "+run, " #", " "+hashPrefix)[1:], " "))
		}
		d.Probes, d.parent = append(d.Probes, probe), ""
		return true
	case keyword == "" || keyword == explainsKeyword || keyword == sheetKeyword:
		return d.decodeRecord(fields)
	default: // A figure, with its section as the second field.
		d.section, d.stampSection = fields[1], fields[1]
		return len(fields) == 6 && d.decodeFigure(keyword, fields[2:])
	}
}

// MatchesResult reports whether a probe's recorded result equals actual. Format 2 recorded a long one as a hash.
func MatchesResult(recorded, actual string) bool {
	if recorded == actual || !IsHashedResult(recorded) {
		return recorded == actual
	}
	sum := sha256.Sum256([]byte(actual))
	return recorded[1:] == base64.RawURLEncoding.EncodeToString(sum[:3])
}

// IsHashedResult reports whether a probe's recorded result is a hash, which cannot be shown.
func IsHashedResult(recorded string) bool { return strings.HasPrefix(recorded, hashPrefix) }

// CompareFigures returns the differences between the golden's figures and current. For a converted golden it omits
// those that are due to the release that wrote it, which labeled locations and punctuated values differently.
func (g *Golden) CompareFigures(current []figure.Entry, l locale.Locale) []figure.Change {
	changes := figure.Compare(g.Figures, current)
	if !g.Converted {
		return changes
	}
	normalizer := g.newNormalizer(l)
	identify := func(entry *figure.Entry, value string) identity {
		return identity{
			entry.Origin, entry.Call, strings.Join(strings.FieldsFunc(normalizer.Replace(value), isTypography), ""),
		}
	}
	// A figure whose location has another label may be unmatched, and appear as both removed and added.
	removed := map[identity][]int{}
	for i, change := range changes {
		if change.Kind == figure.Removed {
			key := identify(change.Old, change.Old.Value)
			removed[key] = append(removed[key], i)
		}
	}
	const omitted = figure.Kind("")
	for i, change := range changes {
		if change.New == nil {
			continue
		}
		// Format 1 wrote every language's numbers with English separators.
		keys := []identity{identify(change.New, change.New.Value), identify(change.New, change.New.Delocalized)}
		if change.Old != nil {
			if change.Kind == figure.Moved || slices.Contains(keys, identify(change.Old, change.Old.Value)) {
				changes[i].Kind = omitted
			}
		} else if k := slices.IndexFunc(keys, func(key identity) bool { return len(removed[key]) > 0 }); k >= 0 {
			indexes := removed[keys[k]]
			changes[i].Kind, changes[indexes[0]].Kind, removed[keys[k]] = omitted, omitted, indexes[1:]
		} else if g.omitsWords && change.New.IsWord && g.containsWords(normalizer.Replace(change.New.Value)) {
			changes[i].Kind = omitted
		}
	}
	return slices.DeleteFunc(changes, func(change figure.Change) bool { return change.Kind == omitted })
}

// identity is a figure without its location and typography.
type identity struct {
	origin      doc.Origin
	call, value string
}

func isTypography(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) }

// newNormalizer returns a replacer of the punctuation that releases have printed differently. Format 1 also printed the
// messages in figures in English, whatever the language l.
func (g *Golden) newNormalizer(l locale.Locale) *strings.Replacer {
	pairs := []string{"…", "...", "−", "-", "–", "-", "—", "-", "′", "", "″", ""}
	if g.omitsWords && !l.IsEnglish() {
		for _, language := range []locale.Locale{l, {}} {
			for _, message := range []string{
				language.Translate("odds_of", " "), language.Translate("span", " ", " "),
				language.Translate("total"), language.Translate("chance"),
			} {
				for word := range strings.FieldsSeq(message) {
					pairs = append(pairs, word, " ")
				}
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// containsWords reports whether the published Markdown has every word of value. Format 1 has no other record of the
// figures that are words.
func (g *Golden) containsWords(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	return g.Markdown == nil ||
		!slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(g.Markdown.Text, word) })
}
