package httpapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func chainOf(nodes int) string {
	var steps, lines []string
	for i := 1; i < nodes; i++ {
		steps = append(steps, fmt.Sprintf(`{"id":"n%d","type":"gateway"}`, i))
		lines = append(lines, fmt.Sprintf(`{"from":"n%d","to":"n%d"}`, i-1, i))
	}
	return `{"nodes":[{"id":"n0","type":"start"},` + strings.Join(steps, ",") + `],"lines":[` +
		strings.Join(lines, ",") + `]}`
}

func TestEachStatedLimitHoldsJustBelowAndAbove(t *testing.T) {
	if testing.Short() {
		t.Skip("sends requests of the largest size")
	}
	o := openOffice(t)
	o.send(root, "POST /v1/definitions/d/draft?publish=true", "")
	start := func(value string) string { return `{"definitionId":"d","variables":{"x":` + value + `}}` }
	for name, c := range map[string]struct {
		request string
		limit   int
		body    func(size int) string
	}{
		"nodes of a model": {"POST /v1/definitions/large/draft", 2000, chainOf},
		"bytes of a file": {"POST /v1/definitions/long/draft", 4 << 20, func(size int) string {
			return chainOf(2) + strings.Repeat(" ", size-len(chainOf(2)))
		}},
		"bytes of variables": {"POST /v1/instances", 256 << 10, func(size int) string {
			return start(`"` + strings.Repeat(",", size-len(`{"x":""}`)) + `"`)
		}},
		"levels of nesting": {"POST /v1/instances", 64, func(depth int) string {
			return start(strings.Repeat("[", depth) + strings.Repeat("]", depth))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if answer := o.send(root, c.request, c.body(c.limit)); answer.Code >= 300 {
				t.Errorf("at the limit: %d %.200s", answer.Code, answer.Body)
			}
			if answer := o.send(root, c.request, c.body(c.limit+1)); answer.Code != http.StatusRequestEntityTooLarge {
				t.Errorf("past the limit: %d %.200s", answer.Code, answer.Body)
			}
		})
	}
	for limit, want := range map[int]int{1000: http.StatusOK, 1001: http.StatusUnprocessableEntity} {
		if answer := o.send(root, fmt.Sprint("GET /v1/instances?limit=", limit), ""); answer.Code != want {
			t.Errorf("a page of %d: %d %.200s", limit, answer.Code, answer.Body)
		}
	}
}

func TestUsersFilesAreServedSoThatABrowserRunsNothing(t *testing.T) {
	o := openOffice(t)
	o.send(root, "POST /v1/definitions/d/draft",
		`{"nodes":[{"id":"s","type":"start","name":"<script>alert(1)</script>"}]}`)
	for path, media := range map[string]string{"source": "application/octet-stream", "diagram.svg": "image/svg+xml"} {
		header := o.send(root, "GET /v1/definitions/d/"+path, "").Header()
		if header.Get("Content-Type") != media || header.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has %v", path, header)
		}
	}
}

func TestAnEmptyListIsNeverNull(t *testing.T) {
	o := openOffice(t)
	for _, path := range []string{
		"definitions", "instances", "inbox", "work-items", "packages", "activities", "startable", "events?type=Logged",
	} {
		if body := o.send(root, "GET /v1/"+path, "").Body.String(); !strings.HasPrefix(body, `{"items":[]`) {
			t.Errorf("%s gave %s", path, body)
		}
	}
}
