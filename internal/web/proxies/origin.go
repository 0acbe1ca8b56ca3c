package proxies

import (
	"net/http"
)

// Origin is the scheme and host by which a request's sender reached the server. It suits only addresses that go back
// to that sender, who can say what they like here.
func Origin(r *http.Request) string {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return scheme + "://" + r.Host
}
