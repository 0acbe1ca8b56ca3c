package httpapi_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flowledger/flowledger"
)

func TestAPackageIsReadStrictlyAndGuardedByItsETag(t *testing.T) {
	engine := must(flowledger.Open(flowledger.Config{Log: "memory:", Views: "memory:", AdminToken: rootToken}))(t)
	t.Cleanup(func() { engine.Close() })
	send := func(method, body, ifMatch string, status int, text string) *httptest.ResponseRecorder {
		t.Helper()
		request, answer := httptest.NewRequest(method, "/v1/packages/p", strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+rootToken)
		request.Header.Set("If-Match", ifMatch)
		engine.Handler().ServeHTTP(answer, request)
		if answer.Code != status || !strings.Contains(answer.Body.String(), text) {
			t.Errorf("%s %s got %d %s, want %d with %s", method, body, answer.Code, answer.Body, status, text)
		}
		return answer
	}
	for key, body := range map[string]string{
		"stard":   `{"stard":"d"}`,
		"groupId": `{"participants":{"desk":{"groupId":["it"]}}}`,
		"wen":     `{"participants":{"desk": [{"userIds":["a"]}, {"userIds":["b"],"wen":"x"}]}}`,
		"from":    `{"participants":{"desk":{"from":{"groupId":["it"]}}}}`,
	} {
		send("PUT", body, "", http.StatusUnprocessableEntity, key)
	}
	send("PUT", `{}`, `"any"`, http.StatusPreconditionFailed, "stale")

	const lenient = `{"start":"d","data":{"groupId":1},"participants":{"desk":{"GroupIDs":["it"]},"spare":null}}`
	etag := send("PUT", lenient, "", http.StatusOK, `"groupIds":["it"]`).Header().Get("ETag")
	read := send("GET", "", "", http.StatusOK, `"etag":`+etag)
	send("PUT", read.Body.String(), read.Header().Get("ETag"), http.StatusOK, `"etag":`+etag)
	send("PUT", `{"name":"first"}`, etag, http.StatusOK, "first")
	send("PUT", `{"name":"second"}`, etag, http.StatusPreconditionFailed, "stale")
	send("GET", "", "", http.StatusOK, "first")
}
