package httpapi

import (
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// admit opens the caller's session.
func (c *call) admit() error {
	header, err := decoded(c.request.Header)
	if err != nil {
		return err
	}
	credentials, err := credentialsOf(header)
	if err != nil {
		return err
	}
	session, err := c.server.gate.Admit(c.ctx, credentials)
	if err != nil {
		return err
	}
	c.session = session
	key, err := single(header, wire.IdempotencyKey)
	if key != "" {
		c.ctx = api.WithIdempotencyKey(c.ctx, key)
	}
	return err
}

// decoded serves clients that cannot send a header which is not ASCII, such as Java's and browsers'.
func decoded(header http.Header) (http.Header, error) {
	switch encoding := header[wire.Encoding]; {
	case len(encoding) == 0:
		return header, nil
	case len(encoding) > 1 || encoding[0] != "percent":
		return nil, api.Malformed.Errorf(`the header %s can only be "percent"`, wire.Encoding)
	}
	header = header.Clone()
	for _, name := range []string{wire.Tenant, wire.User, wire.Groups, wire.IdempotencyKey} {
		for i, value := range header[name] {
			plain, err := url.PathUnescape(value)
			if err != nil || strings.ContainsFunc(plain, unicode.IsControl) {
				return nil, api.Malformed.Errorf("the header %s is not percent-encoded text", name)
			}
			header[name][i] = plain
		}
	}
	return header, nil
}

func credentialsOf(header http.Header) (credentials gate.Credentials, err error) {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	credentials.Token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || credentials.Token == "" {
		return credentials, api.Unauthenticated.Errorf(
			`the request has no token; send the header "Authorization: Bearer TOKEN"`,
		)
	}
	credentials.Tenant, err = single(header, wire.Tenant)
	if err != nil {
		return credentials, err
	}
	credentials.User, err = single(header, wire.User)
	if err != nil {
		return credentials, err
	}
	if position := header[wire.Position]; len(position) > 0 {
		credentials.Position = position[0]
	}
	for _, groups := range header[wire.Groups] {
		if !utf8.ValidString(groups) {
			return credentials, notUTF8(wire.Groups)
		}
		for group := range strings.SplitSeq(groups, ",") {
			group = strings.TrimSpace(group)
			if group != "" {
				credentials.Groups = append(credentials.Groups, group)
			}
		}
	}
	return credentials, nil
}

// single reads a header that may be absent, but not empty or repeated: a script
// whose $USER is unset must not go on to act as the admin.
func single(header http.Header, name string) (string, error) {
	switch values := header[name]; {
	case len(values) == 0:
		return "", nil
	case len(values) > 1:
		return "", api.Malformed.Errorf("the header %s is given %d times; give it once", name, len(values))
	case values[0] == "":
		return "", api.Malformed.Errorf("the header %s is empty; give it a value or leave it out", name)
	case !utf8.ValidString(values[0]):
		return "", notUTF8(name)
	default:
		return values[0], nil
	}
}

func notUTF8(header string) error {
	return api.Malformed.Errorf("the header %s is not UTF-8; send its value as UTF-8 bytes", header)
}
