package console_test

import (
	"fmt"
	"net/http"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// BenchmarkListPage fetches full pages over HTTP from an engine on disk. Their time must not follow the number of
// instances.
func BenchmarkListPage(b *testing.B) {
	sizes, offices := []int{1_000, 100_000}, map[int]*office{}
	for _, size := range sizes {
		o := serve(b, flowledger.Config{Data: b.TempDir()})
		must(o.admin.PutUser(b.Context(), "ada",
			api.PutUser{Name: "Ada Okafor", Roles: []api.Role{api.RoleAdmin}, Groups: []string{"managers"}}))
		o.deploy(trip)
		var starts errgroup.Group
		starts.SetLimit(64)
		for range size {
			starts.Go(func() error {
				start := api.StartInstance{DefinitionID: "trip", Variables: model.Variables{"city": "Oslo", "budget": 900}}
				_, err := o.engine.As("", "ada").StartInstance(b.Context(), start)
				return err
			})
		}
		if err := starts.Wait(); err != nil {
			b.Fatal(err)
		}
		if err := o.engine.Settle(b.Context()); err != nil {
			b.Fatal(err)
		}
		offices[size] = o
	}
	for _, path := range []string{
		"/instances", "/instances?definition=trip&status=running", "/inbox", "/requests", "/audit",
	} {
		for _, size := range sizes {
			b.Run(fmt.Sprintf("%s/%d", path[1:], size), func(b *testing.B) {
				ada := offices[size].within(b).as("ada")
				ada.get(path).is(http.StatusOK, "Next page")
				for b.Loop() {
					ada.get(path).is(http.StatusOK)
				}
			})
		}
	}
}
