// Package input checks what callers send, where several use cases take the same.
package input

import (
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

const maxNameBytes = 1 << 10

// CheckName bounds a name, a key or a password.
func CheckName(what, text string) error { return check(what, text, maxNameBytes) }

// CheckComment bounds a comment.
func CheckComment(comment string) error { return check("the comment", comment, instance.MaxTextBytes) }

func check(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return api.TooLarge.Errorf("%s has %d bytes, and may have %d", what, len(text), limit)
	case !utf8.ValidString(text):
		return api.InvalidRequest.Errorf("%s is not UTF-8", what)
	}
	return nil
}
