// Package outbound decides what webhooks and connections may reach, and holds the one HTTP client that they use.
package outbound

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/flowledger/flowledger/api"
)

// List is the hosts that may be called. The zero value allows none.
type List []rule

type rule struct {
	// host is a name or an address, as canonical gives it.
	host string
	// below means the names under host, and not host itself.
	below bool
	// port is zero for any.
	port int
}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// Parse reads entries like "erp.example.com", "10.0.0.7:8443", "[::1]:80" and "*.example.com".
func Parse(entries []string) (List, error) {
	var list List
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		parsed, ok := parseRule(entry)
		if !ok {
			return nil, fmt.Errorf("%q is not HOST or HOST:PORT; write it like erp.example.com, 10.0.0.7:8443 "+
				"or *.example.com, with no scheme and no path", entry)
		}
		list = append(list, parsed)
	}
	return list, nil
}

func parseRule(entry string) (rule, bool) {
	var parsed rule
	host, port, err := net.SplitHostPort(entry)
	if err == nil {
		parsed.port = portNumber(port)
		if parsed.port == 0 {
			return rule{}, false
		}
	} else {
		host = strings.TrimSuffix(strings.TrimPrefix(entry, "["), "]")
	}
	host, parsed.below = strings.CutPrefix(host, "*.")
	parsed.host = canonical(host)
	if isAddress(parsed.host) {
		return parsed, !parsed.below
	}
	return parsed, hostName.MatchString(parsed.host)
}

// portNumber is zero for what is no port.
func portNumber(text string) int {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0
	}
	return int(port)
}

// canonical gives one spelling for a host's many.
func canonical(host string) string {
	address, err := netip.ParseAddr(host)
	if err == nil {
		return address.Unmap().String()
	}
	ascii, err := idna.Lookup.ToASCII(host)
	if err != nil {
		ascii = strings.ToLower(host) // Names with underscores are not valid IDNA, but containers have them.
	}
	return strings.TrimSuffix(ascii, ".")
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// names reports whether the list has the host itself, as opposed to a wildcard above it.
func (l List) names(host string, port int) bool {
	for _, r := range l {
		if !r.below && r.host == host && r.hasPort(port) {
			return true
		}
	}
	return false
}

func (l List) allows(host string, port int) bool {
	for _, r := range l {
		if r.below && r.hasPort(port) && strings.HasSuffix(host, "."+r.host) && !isAddress(host) {
			return true
		}
	}
	return l.names(host, port)
}

func (r rule) hasPort(port int) bool { return r.port == 0 || r.port == port }

// allowsAddress judges where an allowed host turned out to lead. Whoever controls a name's DNS can point it anywhere,
// so no name leads to a link-local address, where clouds keep their credentials, and no wildcard to this machine.
func (l List) allowsAddress(host string, to netip.AddrPort) bool {
	address, port := to.Addr().Unmap(), int(to.Port())
	switch {
	case l.names(address.String(), port):
		return true
	case address.IsLoopback():
		return l.names(host, port)
	}
	return address.IsGlobalUnicast()
}

// CheckURL refuses, as a fault of the field "url", what is not an http or https URL of a listed host.
func (l List) CheckURL(text string) error {
	refusal := l.judge(text)
	if refusal == nil {
		return nil
	}
	refusal.Field = "url"
	return refusal
}

// judge never quotes the URL, whose path may be a secret.
func (l List) judge(text string) *api.Error {
	const maxLength = 2000
	target, err := url.Parse(text)
	switch {
	case len(text) > maxLength:
		return api.InvalidRequest.Errorf("the url is longer than %d characters", maxLength)
	case err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "":
		return api.InvalidRequest.Errorf("the url must begin with https:// or http:// and a host")
	case target.User != nil:
		return api.InvalidRequest.Errorf("the url must not hold a user or a password")
	}
	port := map[string]int{"http": 80, "https": 443}[target.Scheme]
	if target.Port() != "" {
		port = portNumber(target.Port())
	}
	if port == 0 {
		return api.InvalidRequest.Errorf("the url's port must be from 1 to 65535")
	}
	host := canonical(target.Hostname())
	if !l.allows(host, port) {
		return api.InvalidRequest.Errorf("the server may not call %s; its operator can add that to --outbound",
			net.JoinHostPort(host, strconv.Itoa(port)))
	}
	return nil
}
