package stores

import (
	"errors"
	"net/url"
	"strings"
)

// settleCredentials makes sure that every parser finds the same password in a
// URL. One that is not escaped would be taken in part for a host, port or
// database, and those do appear in messages.
func settleCredentials(address string) (string, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	at := strings.LastIndex(rest, "@")
	if at < 0 {
		return address, nil
	}
	parsed, err := url.Parse("//" + rest[:at] + "@host")
	if err != nil || strings.ContainsAny(rest[:at], "/?#") {
		return "", errors.New(
			"the URL is wrong: percent-encode special characters in its user, password and parameters, such as / as %2F, " +
				"? as %3F, # as %23, % as %25 and @ as %40",
		)
	}
	return scheme + "://" + parsed.User.String() + rest[at:], nil
}
