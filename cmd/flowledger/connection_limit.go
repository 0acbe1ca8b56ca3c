package main

import (
	"net"
	"net/http"
	"sync/atomic"

	"golang.org/x/net/netutil"
)

const maxConnections = 10_000

// limitConnections lets a server hold at most so many connections. The last tenth
// of them are closed after one answer, so that idle ones never shut a newcomer out.
func limitConnections(web *http.Server, listener net.Listener, most int) net.Listener {
	var open atomic.Int64
	web.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			open.Add(1)
		case http.StateClosed, http.StateHijacked:
			open.Add(-1)
		}
	}
	next, mostKept := web.Handler, int64(most-most/10)
	web.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if open.Load() > mostKept {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
	return netutil.LimitListener(listener, most)
}
