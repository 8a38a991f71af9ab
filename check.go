package rulebook

import (
	"context"

	"rulebook/internal/app/check"
)

// CheckOptions says how [CheckContext] checks.
type CheckOptions struct {
	Games []Game
	// Update first accepts the changes to each book, and rewrites its goldens. A sentence whose rule changed is not
	// accepted until it is edited or named in Confirm.
	Update bool
	// Confirm lists the sentences that are still true, each as "FILE:LINE", or is "all".
	Confirm []string

	_ struct{} // Fields may be added, so name them in a literal.
}

// CheckResult is what [CheckContext] found.
type CheckResult struct {
	// Passed of the Total figures equal what was last published.
	Passed, Total int
	Diagnostics   []Diagnostic

	_ struct{} // Fields may be added.
}

// Check compares the book in dir, or every book under its content directory, with its goldens, and lints it. The error
// lists the differences, with a diff.
func Check(dir string, games ...Game) error {
	_, err := CheckContext(context.Background(), dir, CheckOptions{Games: games})
	return err
}

// CheckContext is [Check] with options. Its result holds the diagnostics, whether or not there is an error. Canceling
// ctx stops the work, and the error is then ctx's.
func CheckContext(ctx context.Context, dir string, options CheckOptions) (result CheckResult, err error) {
	builder, paths, err := newBuilder(ctx, dir, options.Games)
	if err != nil {
		return result, err
	}
	report := check.Run(builder, paths, check.Options{Update: options.Update, Confirm: options.Confirm})
	result.Passed, result.Total = report.Count()
	if result.Diagnostics = convertDiagnostics(report.Diagnostics); !report.OK() {
		return result, newFailureError(ctx, report.FormatDiagnostics())
	}
	return result, nil
}
