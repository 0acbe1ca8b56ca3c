package repository

import (
	"errors"

	"github.com/flowledger/flowledger/api"
)

// IsRefusal reports whether an error is an answer, which trying again would not change.
func IsRefusal(err error) bool {
	return err != nil && api.CodeOf(err) != api.Internal && !errors.Is(err, api.Unavailable)
}

// HasCode reports whether an error is a refusal with one of some codes.
func HasCode(err error, codes ...api.Code) bool {
	for _, code := range codes {
		if errors.Is(err, code) {
			return true
		}
	}
	return false
}
