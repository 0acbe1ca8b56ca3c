package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := New(Config{Server: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheFurthestPositionIsCarriedAlong(t *testing.T) {
	answers, carried := []string{"9", "18446744073709551615", "10", ""}, make(chan string, 4)
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(wire.Position, answers[len(carried)])
		carried <- r.Header.Get(wire.Position)
		_, _ = io.WriteString(w, "{}")
	})
	for _, caller := range []*Client{c, c.As("ana"), c, c} {
		if _, err := caller.Me(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	got := []string{<-carried, <-carried, <-carried, <-carried}
	if want := []string{"", "9", "18446744073709551615", "18446744073709551615"}; !slices.Equal(got, want) {
		t.Errorf("carried %q, want %q", got, want)
	}
}

func TestWhatIsNotFlowledgersAnswerIsNeverASuccess(t *testing.T) {
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   api.Code
	}{
		"a proxy without a server": {func(w http.ResponseWriter,
			_ *http.Request) {
			http.Error(w, "<h1>", http.StatusBadGateway)
		}, api.Unavailable},
		"another site": {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
			api.Internal},
		"another site's 404": {http.NotFound, api.Internal},
		"a redirect":         {http.RedirectHandler("/elsewhere", http.StatusFound).ServeHTTP, api.Internal},
		"a lost connection": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			api.Unavailable},
	} {
		if err := clientOf(t, c.answer).DeleteInstance(t.Context(), "i"); api.CodeOf(err) != c.want {
			t.Errorf("%s gave %v, want %s", name, err, c.want)
		}
	}
}

func TestABackupThatBreaksOffFails(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, 1<<20))
		panic(http.ErrAbortHandler)
	})
	if err := c.Backup(t.Context(), io.Discard); !errors.Is(err, api.Unavailable) {
		t.Errorf("got %v", err)
	}
}

func TestAnAddressMustBeAPlainURL(t *testing.T) {
	for _, address := range []string{
		"localhost:8080", "ftp://host", "http://", "http://user:secret@host", "http://host?x=1",
	} {
		if _, err := New(Config{Server: address}); err == nil {
			t.Errorf("%q was taken", address)
		}
	}
}
