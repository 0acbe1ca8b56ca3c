package scim_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func FuzzAPatchIsMadeOrRefused(f *testing.F) {
	f.Add(`{"op":"Replace","path":"emails[type eq \"work\"].value","value":"lin@x.test"}`)
	f.Add(`{"op":"add","value":{"name.givenName":"Lin","active":"True","` + enterprise + `":{"manager":"mia"}}}`)
	f.Add(`{"op":"remove","path":"members[value eq \"lin\"]"},{"op":"add","path":"members","value":[{"value":"lin"}]}`)
	n := Open(f, engine.Config{AdminToken: RootToken})
	f.Fuzz(func(t *testing.T, operations string) {
		Must(n.PutUser(t.Context(), "lin", api.PutUser{Groups: []string{"staff"}}))
		for _, path := range []string{"/Users/lin", "/Groups/staff"} {
			body, answer := strings.NewReader(`{"Operations":[`+operations+`]}`), httptest.NewRecorder()
			request := httptest.NewRequest(http.MethodPatch, "/scim/v2"+path, body)
			request.Header.Set("Authorization", "Bearer "+RootToken)
			n.Handler().ServeHTTP(answer, request)
			if answer.Code >= http.StatusInternalServerError {
				t.Errorf("%s answers %d %s", path, answer.Code, answer.Body)
			}
		}
	})
}
