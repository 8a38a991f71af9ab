package fragment

import (
	"regexp"
	"sync"
)

var signedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\pZ(\[])([-+−±]\d)`) })

// markSignedNumbersLTR inserts a left-to-right mark before each signed number in text. In right-to-left text the sign
// would otherwise follow the digits.
func markSignedNumbersLTR(text string) string {
	return signedNumber().ReplaceAllString(text, "$1\u200e$2")
}

// FormatCodeDirection returns the dir attribute for code in a right-to-left book, and otherwise "".
func (w *Writer) FormatCodeDirection() string {
	if w.RightToLeft {
		return ` dir="ltr"`
	}
	return ""
}
