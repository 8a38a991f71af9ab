package custodians

import (
	"fmt"
	"testing"
)

// assertPrints fails the test unless actual prints as expected.
func assertPrints(t *testing.T, actual any, expected string) {
	t.Helper()
	if text := fmt.Sprint(actual); text != expected {
		t.Errorf("got  %s\nwant %s", text, expected)
	}
}

// mapValues applies f to every input.
func mapValues[In, Out any](f func(In) Out, inputs ...In) []Out {
	var outputs []Out
	for _, in := range inputs {
		outputs = append(outputs, f(in))
	}
	return outputs
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func getErrorText[T any](_ T, err error) error { return err }
