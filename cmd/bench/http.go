package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"

	"github.com/flowledger/flowledger/api"
)

const serveVariable = "BENCH_SERVE"

// serve prints its address, and serves until its parent closes its input.
func serve(t trial) (outcome, error) {
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `{"status":"completed","workItems":[{"id":"x"}]}`)
	})
	if t.Subject == "flowledger-http" {
		engine, _, err := open(t)
		if err != nil {
			return outcome{}, err
		}
		handler = engine.Handler()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return outcome{}, err
	}
	go func() { check(http.Serve(listener, handler)) }()
	fmt.Println(listener.Addr())
	_, err = io.Copy(io.Discard, os.Stdin)
	return outcome{}, err
}

// overHTTP sends the same three requests to either server, in another process on the same cores.
func overHTTP(t trial) (outcome, error) {
	server := child(t)
	server.Env = append(server.Env, serveVariable+"=1")
	input, errInput := server.StdinPipe()
	output, errOutput := server.StdoutPipe()
	if err := errors.Join(errInput, errOutput, server.Start()); err != nil {
		return outcome{}, err
	}
	c := caller{Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: t.Clients}}}
	if _, err := fmt.Fscanln(output, &c.address); err != nil {
		return outcome{}, err
	}
	result, err := load(t, c.requestLeave, func() error {
		_, err := c.send(http.MethodGet, "/v1/inbox", "ana", nil)
		return err
	})
	return result, errors.Join(err, input.Close(), server.Wait())
}

type caller struct {
	*http.Client
	address string
}

type answer struct {
	Status    api.Status
	WorkItems []struct{ ID string }
}

var startBody, _ = json.Marshal(start)

func (c caller) requestLeave() error {
	run, err := c.send(http.MethodPost, "/v1/instances", "lin", startBody)
	for range approvers {
		if err == nil && len(run.WorkItems) == 1 {
			run, err = c.send(http.MethodPost, "/v1/work-items/"+run.WorkItems[0].ID+"/finish", "ana",
				[]byte(`{"comment":"ok"}`))
		}
	}
	if err == nil && run.Status != api.StatusCompleted {
		return fmt.Errorf("a request ended as %q", run.Status)
	}
	return err
}

func (c caller) send(method, path, user string, body []byte) (got answer, err error) {
	request, err := http.NewRequest(method, "http://"+c.address+path, bytes.NewReader(body))
	if err != nil {
		return got, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Flowledger-User": {user}, "Content-Type": {"application/json"},
	}
	response, err := c.Do(request)
	if err != nil {
		return got, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		return got, errors.Join(fmt.Errorf("%s: %s: %.200s", path, response.Status, text), err)
	}
	return got, json.Unmarshal(text, &got)
}
