package doc

import "rulebook/internal/locale"

// Locale returns the book's language, with its message overrides.
func (b *Book) Locale() locale.Locale { return locale.Locale{Lang: b.Lang, Overrides: b.Messages} }
