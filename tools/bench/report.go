package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const megabyte = 1e6

func formatTimes(seconds []float64) string {
	return fmt.Sprintf("%.3f s | %.3f–%.3f s", computeMedian(seconds), slices.Min(seconds), slices.Max(seconds))
}

func (s *suite) writeReport(output io.Writer) {
	fmt.Fprintf(output, "%s.\n\n", s.description)
	fmt.Fprint(output, "| Job | Median time | Fastest and slowest | Peak memory | Output |\n|---|--:|--:|--:|--:|\n")
	for _, j := range s.jobs {
		fmt.Fprintf(output, "| %s | %s | %.0f MB | %.1f MB |\n",
			j.name, formatTimes(j.seconds), j.getPeakBytes()/megabyte, j.outputBytes/megabyte)
	}
	for _, session := range s.editSessions {
		fmt.Fprintf(output, "| %s | %s | | |\n", session.name, formatTimes(session.seconds))
	}
	if len(s.ratios) > 0 {
		fmt.Fprint(output, "\n| Comparison | Ratio |\n|---|--:|\n")
	}
	for _, r := range s.ratios {
		fmt.Fprintf(output, "| %s | %.2f× |\n", r.name, r.compute())
	}
	if len(s.growthRows) > 0 {
		fmt.Fprint(output,
			"\n| Input | Sizes | Processor time | Growth of time | Growth of memory |\n|---|--:|--:|--:|--:|\n")
	}
	for _, row := range s.growthRows {
		fmt.Fprintf(output, "| %s | %d; %d | ", row.name, row.smallSize, growthFactor*row.smallSize)
		if row.err != nil {
			fmt.Fprintf(output, "FAILED: %.200s | | |\n", strings.Join(strings.Fields(row.err.Error()), " "))
			continue
		}
		small, large := computeMedian(row.small.cpuSeconds), computeMedian(row.large.cpuSeconds)
		fmt.Fprintf(output, "%.2f s; %.2f s | %.1f× | %.1f× |\n",
			small, large, large/small, row.large.getPeakBytes()/row.small.getPeakBytes())
	}
	for _, note := range s.notes {
		fmt.Fprintf(output, "\n%s\n", note)
	}
}
