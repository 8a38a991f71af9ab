package mutate

import (
	"fmt"
	"os"
	"strings"

	"rulebook/internal/template/mutant"
)

// MutantResult is a mutant and its verdict.
type MutantResult struct {
	mutant.Mutant
	Verdict Verdict
	id      int
}

// Score holds the result of each mutant of one game's rules. Game is its name, or the path of its module.
type Score struct {
	Game    string
	Results []MutantResult
}

func (s Score) countVerdict(verdict Verdict) (n int) {
	for _, result := range s.Results {
		if result.Verdict == verdict {
			n++
		}
	}
	return n
}

func (s Score) countValid() int { return len(s.Results) - s.countVerdict(Invalid) }

// Percent returns the percentage of valid mutants that were noticed, rounded down to a tenth.
func (s Score) Percent() float64 {
	if s.countValid() == 0 {
		return 100
	}
	return float64(1000*s.countVerdict(Noticed)/s.countValid()) / 10
}

// String lists each change that was not noticed, with its line, and then the counts.
func (s Score) String() string {
	if len(s.Results) == 0 {
		return s.Game + ": the rules have nothing to change\n"
	}
	var b strings.Builder
	files := map[string][]string{}
	for _, result := range s.Results {
		if result.Verdict == Noticed {
			continue
		}
		fmt.Fprintf(&b, "%s: %s: %s\n", result.Pos, result.Change, result.Verdict)
		if files[result.Pos.File] == nil {
			text, _ := os.ReadFile(result.Pos.File) // A deleted file is not quoted.
			files[result.Pos.File] = strings.Split(string(text), "\n")
		}
		if lines := files[result.Pos.File]; int(result.Pos.Line) <= len(lines) {
			fmt.Fprintf(&b, "  | %.160s\n", strings.TrimSpace(lines[result.Pos.Line-1]))
		}
	}
	fmt.Fprintf(&b, "%s: %d of %d changes noticed (%v%%)\n", s.Game, s.countVerdict(Noticed), s.countValid(),
		s.Percent())
	for _, verdict := range []Verdict{Survived, NeverRun, TextOnly, BuildFailed, Invalid} {
		if n := s.countVerdict(verdict); n > 0 {
			fmt.Fprintf(&b, "  %d %s\n", n, verdict)
		}
	}
	return b.String()
}
