package doc

import "testing"

func TestDirection(t *testing.T) {
	for lang, expected := range map[string]string{
		"en-GB": "ltr", "": "ltr", "ja": "ltr", "he": "rtl", "fa": "rtl", "az-Arab": "rtl",
	} {
		if actual := (&Book{Lang: lang}).Direction(); actual != expected {
			t.Errorf("%q runs %s, want %s", lang, actual, expected)
		}
	}
}
