package tests_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// BenchmarkPages fetches whole pages of the console over HTTP, from the company of BenchmarkLists. A request's page is
// that of another request each time, as far as there are any, so that the first reading of each is counted.
func BenchmarkPages(b *testing.B) {
	n, ctx, thousand := openCompany(b), b.Context(), api.Paging{Limit: 1000}
	server := httptest.NewServer(n.Handler())
	b.Cleanup(server.Close)

	manager := Must(n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})).Items[0].Candidates.UserIDs[0]
	waiting := Must(n.As("", manager).Inbox(ctx, api.InboxQuery{Paging: thousand})).Items
	oldest := Must(n.Instances(ctx, api.InstanceQuery{Paging: thousand, Search: api.Search{Sort: "startedAt"}})).Items
	oldest = slices.DeleteFunc(oldest, func(i api.Instance) bool { return i.Status != api.StatusCompleted })
	own := Must(n.Instances(ctx, api.InstanceQuery{Paging: thousand, Starter: waiting[0].Starter})).Items
	ofRequest := func(i api.Instance) string { return "/requests/" + i.ID }

	for _, page := range []struct {
		name, user, shows string
		paths             []string
	}{
		{"inbox", manager, `name="item"`, []string{"/inbox"}},
		{"done by one who did all", "finn", "Approved", []string{"/inbox?view=done"}},
		{"a request to decide", manager, "Your turn", Pluck(waiting, func(i api.WorkItem) string {
			return "/items/" + i.ID
		})},
		{"one's own request", waiting[0].Starter, "Ask again", Pluck(own, ofRequest)},
		{"an old request", "finn", "Completed", Pluck(oldest, ofRequest)},
	} {
		cookie := "flowledger_session=" + Must(n.CreateToken(ctx, api.CreateToken{User: page.user})).Token
		fetch := func(path string) string {
			request := Must(http.NewRequestWithContext(ctx, http.MethodGet, server.URL+path, nil))
			request.Header.Set("Cookie", cookie)
			response, err := server.Client().Do(request)
			OK(b, err)
			defer response.Body.Close()
			return string(Must(io.ReadAll(response.Body)))
		}
		b.Run(page.name, func(b *testing.B) {
			for range 8 {
				fetch("/start") // Each of the console's renderers parses its templates once.
			}
			var took []time.Duration
			for b.Loop() {
				began, path := time.Now(), page.paths[len(took)%len(page.paths)]
				if html := fetch(path); !strings.Contains(html, page.shows) {
					b.Fatalf("%s lacks %q:\n%s", path, page.shows, html)
				}
				took = append(took, time.Since(began))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
