// Package bulk holds what commands on many ids share.
package bulk

import (
	"errors"
	"slices"

	"github.com/flowledger/flowledger/api"
)

const maxIDs = 1000

// Check refuses an action that is not among those allowed, and too many ids.
func Check(action api.BulkAction, ids int, allowed ...api.BulkAction) error {
	if !slices.Contains(allowed, action) {
		return api.InvalidRequest.Errorf("there is no bulk action %.40q here; there are %v", action, allowed)
	}
	return CheckCount(ids)
}

// CheckCount refuses too many ids.
func CheckCount(ids int) error {
	if ids > maxIDs {
		return api.TooLarge.Errorf("one bulk command takes %d ids, not %d", maxIDs, ids)
	}
	return nil
}

// Try acts on one id, and says what became of it.
func Try(id string, act func() error) api.BulkResult {
	err := act()
	result := api.BulkResult{ID: id, OK: err == nil, Code: api.CodeOf(err)}
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		result.Detail = refusal.Detail
	}
	return result
}
