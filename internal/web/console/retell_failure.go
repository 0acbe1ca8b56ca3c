package console

import (
	"regexp"
	"strings"
)

// storeFailed is how the engine begins to tell of a store's failure. The store's own error follows, which may have its
// address, and which the server's log has too.
const storeFailed = `((?:the (?:log|index|file store)|read models?) (?:cannot|did not|\S+ is stuck)[^:]*): `

var (
	storeErrorInMessage = regexp.MustCompile(storeFailed + `(?s:.*)`)
	storeErrorInJSON    = regexp.MustCompile(storeFailed + `(?:[^"\\]|\\.)*`)
)

// retellFailure is retell for a failure of the engine's own work. Of a store it says only which one failed.
func (v *visit) retellFailure(message string) string {
	switch found := storeErrorInMessage.FindStringSubmatch(message); {
	case found == nil:
		return v.retell(message)
	case strings.Contains(found[1], "file store"):
		return v.t("The file store did not answer. The server's log has the cause.")
	}
	return v.t("A database did not answer. The server's log has the cause.")
}
