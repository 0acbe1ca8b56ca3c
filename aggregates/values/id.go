package values

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
)

// MaxIDLength is the most characters that an id may have.
const MaxIDLength = 128

// CheckID refuses, with api.InvalidRequest, what cannot serve as an id. The
// message opens with what, such as "the definition id".
func CheckID(what, id string) error {
	switch length := utf8.RuneCountInString(id); {
	case length == 0:
		return api.InvalidRequest.Errorf("%s is empty; give it 1 to %d characters", what, MaxIDLength)
	case length > MaxIDLength:
		return api.InvalidRequest.Errorf("%s %.20q... has %d characters; shorten it to %d", what, id, length, MaxIDLength)
	case !utf8.ValidString(id):
		return api.InvalidRequest.Errorf("%s %q is not valid UTF-8; send it in that encoding", what, id)
	case id == "." || id == "..":
		return api.InvalidRequest.Errorf("%s %q cannot stand in a URL; choose another", what, id)
	case strings.Contains(id, "/") || strings.ContainsFunc(id, unicode.IsControl):
		return api.InvalidRequest.Errorf(`%s %q holds "/" or a control character; leave those out`, what, id)
	}
	return nil
}
