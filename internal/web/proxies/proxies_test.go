package proxies

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyTrustedHopsAreBelieved(t *testing.T) {
	trusted, err := Parse("10.0.0.0/8, 192.0.2.1,fe80::/10")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, peer, headers, want string }{
		{"a stranger's word", "203.0.113.9:5", "198.51.100.1", "203.0.113.9:5"},
		{"one proxy", "192.0.2.1:5", "198.51.100.1", "198.51.100.1:0"},
		{"two proxies", "10.0.0.1:5", "198.51.100.1, 10.0.0.2", "198.51.100.1:0"},
		{"what the caller wrote", "10.0.0.1:5", "203.0.113.9, 10.0.0.3, 198.51.100.1", "198.51.100.1:0"},
		{"a header of the caller's own", "10.0.0.1:5", "203.0.113.9\n198.51.100.1", "198.51.100.1:0"},
		{"a caller among the proxies", "10.0.0.1:5", "10.0.0.2", "10.0.0.2:0"},
		{"no header", "10.0.0.1:5", "", "10.0.0.1:5"},
		{"a hop that is no address", "10.0.0.1:5", "203.0.113.9, unknown", "10.0.0.1:5"},
		{"ports and IPv6", "[fe80::1%eth0]:5", "[2001:db8::1]:7, 10.0.0.2:8", "[2001:db8::1]:7"},
		{"IPv4 within IPv6", "[::ffff:10.0.0.1]:5", "198.51.100.1", "198.51.100.1:0"},
		{"a socket file", "@", "198.51.100.1", "@"},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.RemoteAddr, request.Header["X-Forwarded-For"] = c.peer, strings.Split(c.headers, "\n")
		var got string
		note := func(_ http.ResponseWriter, r *http.Request) { got = r.RemoteAddr }
		trusted.Reveal(http.HandlerFunc(note)).ServeHTTP(httptest.NewRecorder(), request)
		if got != c.want {
			t.Errorf("%s: the caller is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAProxyIsAnAddressOrANetwork(t *testing.T) {
	for _, text := range []string{"proxy.example.com", "10.0.0.0/33", "10.0.0.1:80", "*"} {
		if _, err := Parse("10.0.0.1," + text); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
