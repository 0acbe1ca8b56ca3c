package main

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestIdleConnectionsShutNobodyOut(t *testing.T) {
	const most, mostKept = 10, 9
	web := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	web.Listener = limitConnections(web.Config, web.Listener, most)
	web.Start()
	defer web.Close()
	for i := range 3 * most {
		newcomer := &http.Client{Transport: &http.Transport{}, Timeout: time.Minute}
		defer newcomer.CloseIdleConnections()
		answer, err := newcomer.Get(web.URL)
		if err != nil {
			t.Fatalf("client %d: %v", i, err)
		}
		answer.Body.Close()
		if kept := !answer.Close; kept != (i < mostKept) {
			t.Errorf("client %d kept its connection: %t", i, kept)
		}
	}
}
