package console

import (
	"context"
	"net/http"
)

// draftHeader marks a POST of an unsent form's values to the address of its page. The browser keeps drafts, and the
// server only draws them: the page's GET answers, as if it were showing a refused form again. So nothing is changed.
const draftHeader = "Flowledger-Draft"

type draftKey struct{}

// routeDrafts sends a draft to the GET of its address.
func routeDrafts(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header.Get(draftHeader) != "" {
			r = r.WithContext(context.WithValue(r.Context(), draftKey{}, true))
			r.Method = http.MethodGet
		}
		pages.ServeHTTP(w, r)
	})
}

func (v *visit) drawsDraft() bool { return v.request.Context().Value(draftKey{}) != nil }
