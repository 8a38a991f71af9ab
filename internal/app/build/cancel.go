package build

import (
	"context"

	"rulebook/internal/diag"
)

func (b Builder) context() context.Context {
	if b.Context == nil {
		return context.Background()
	}
	return b.Context
}

// checkCanceled returns an error diagnostic if ctx is canceled.
func checkCanceled(ctx context.Context) diag.List {
	if ctx == nil || ctx.Err() == nil {
		return nil
	}
	return diag.List{diag.Errorf(diag.Pos{}, "stopped: %v", ctx.Err())}
}
