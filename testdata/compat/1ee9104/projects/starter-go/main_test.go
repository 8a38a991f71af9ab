package main

import (
	"testing"

	"rulebook/rulebooktest"
)

func TestPublishedFigures(t *testing.T) { rulebooktest.Check(t, ".", game) }
