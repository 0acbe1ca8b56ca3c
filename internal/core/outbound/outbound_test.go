package outbound

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func listOf(t *testing.T, entries ...string) List {
	t.Helper()
	list, err := Parse(entries)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// CheckURL only reads text: it looks nothing up and connects to nothing.
func TestOnlyListedHostsCanBeSaved(t *testing.T) {
	list := listOf(t, "ERP.example", " *.hooks.example:443", "[::1]:81", "my_api", "例.example", "")
	for text, allowed := range map[string]bool{
		"http://erp.example:9/x": true, "https://Erp.Example./": true, "https://a.b.hooks.example": true,
		"http://[0::1]:81": true, "http://my_api": true, "http://xn--fsq.example": true,
		"http://a.hooks.example": false, "https://hooks.example": false, "https://xhooks.example": false,
		"http://erp.example.other.example": false, "http://other.example/erp.example": false, "http://[::1]": false,
		"http://other.example#@erp.example": false,
	} {
		err := list.CheckURL(text)
		refused := errors.Is(err, api.InvalidRequest) && strings.Contains(err.Error(), "--outbound")
		if allowed && err != nil || !allowed && !refused {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range []string{
		"", "erp.example", "ftp://erp.example", "http://me:zymosis@erp.example", "http://erp.example:0",
		"http://erp.example:70000", "http://erp.example/zymosis\n",
	} {
		err := list.CheckURL(text)
		if !errors.Is(err, api.InvalidRequest) || strings.Contains(err.Error(), "zymosis") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnEntryThatIsNoHostIsRefused(t *testing.T) {
	for _, entry := range []string{
		"*", "*.", "https://erp.example", "erp.example/api", "erp.example:", "erp.example:0", "a*.example", ":80",
		"*.127.0.0.1",
	} {
		if _, err := Parse([]string{entry}); err == nil {
			t.Errorf("%q was taken", entry)
		}
	}
}

// allowsAddress only compares values, so nothing here is connected to.
func TestANameDoesNotLeadWhereItsOwnerPleases(t *testing.T) {
	list := listOf(t, "*.hooks.example", "erp.example", "127.0.0.2")
	for _, c := range []struct {
		host, to string
		allowed  bool
	}{
		{"a.hooks.example", "192.0.2.1:80", true},
		{"a.hooks.example", "127.0.0.1:80", false},
		{"a.hooks.example", "[::ffff:127.0.0.1]:80", false},
		{"a.hooks.example", "127.0.0.2:80", true},
		{"erp.example", "127.0.0.1:80", true},
		{"erp.example", "[fe80::1]:80", false},
		{"erp.example", "0.0.0.0:80", false},
	} {
		if list.allowsAddress(c.host, netip.MustParseAddrPort(c.to)) != c.allowed {
			t.Errorf("%s at %s: allowed should be %v", c.host, c.to, c.allowed)
		}
	}
}

func TestTheClientConnectsToNothingUnlistedAndFollowsNoRedirect(t *testing.T) {
	var connections atomic.Int32
	unlisted := httptest.NewUnstartedServer(http.NotFoundHandler())
	unlisted.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	unlisted.Start()
	defer unlisted.Close()
	listed := httptest.NewServer(http.RedirectHandler(unlisted.URL, http.StatusTemporaryRedirect))
	defer listed.Close()

	get := func(list List, url string) (int, error) {
		client := NewClient(list)
		defer client.Close()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/zymosis", nil)
		response, err := client.Do(request)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	for _, list := range []List{nil, listOf(t, listed.Listener.Addr().String())} {
		_, err := get(list, unlisted.URL)
		if !errors.Is(err, ErrNotListed) || strings.Contains(err.Error(), "zymosis") {
			t.Errorf("calling what %v does not list: %v", list, err)
		}
	}
	status, err := get(listOf(t, "127.0.0.1"), listed.URL)
	if err != nil || status != http.StatusTemporaryRedirect || connections.Load() != 0 {
		t.Errorf("got %d, %v, and the other server saw %d connections", status, err, connections.Load())
	}
}
