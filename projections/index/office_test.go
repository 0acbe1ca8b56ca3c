package index_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/web/gate"
)

// onEachStore runs a test of the lists on every store of the index.
func onEachStore(t *testing.T, test func(t *testing.T, open func(*testing.T, engine.Config) Node)) {
	t.Run("sqlite", func(t *testing.T) {
		test(t, func(t *testing.T, config engine.Config) Node {
			config.Log, config.Views, config.Data, config.Index = "memory:", "memory:", t.TempDir(), "sqlite:"
			return Open(t, config)
		})
	})
	t.Run("postgres", func(t *testing.T) {
		server := testservers.Postgres(t)
		test(t, func(t *testing.T, config engine.Config) Node {
			config.Index = server.NewDatabase(t)
			return Open(t, config)
		})
	})
}

// setClock stands still until a test moves it.
type setClock struct{ now atomic.Int64 }

func (c *setClock) Now() time.Time                  { return time.UnixMicro(c.now.Load()) }
func (c *setClock) WakeAt(time.Time, func()) func() { return func() {} }
func (c *setClock) pass(d time.Duration)            { c.now.Add(d.Microseconds()) }

func (c *setClock) set(text string) { c.now.Store(Must(time.Parse(time.RFC3339, text)).UnixMicro()) }

func deploy(n Node, source string) {
	Must(n.SaveDraft(n.T.Context(), api.SaveDraft{File: api.File{Source: []byte(source)}, Publish: true}))
}

// signedIn is someone with a token of their own, and so with their roles.
func signedIn(n Node, id string, user api.PutUser) api.Service {
	ctx := n.T.Context()
	Must(n.PutUser(ctx, id, user))
	return Must(n.Gate().Admit(ctx, gate.Credentials{Token: Must(n.CreateToken(ctx, api.CreateToken{User: id})).Token}))
}

// instancesOf pages in threes, and holds that each page but the last is full, and that the total is right.
func instancesOf(t *testing.T, s api.Service, query api.InstanceQuery) []api.Instance {
	return allOf(t, func(part api.Paging) (api.Page[api.Instance], error) {
		query.Paging, query.Total = part, true
		return s.Instances(t.Context(), query)
	})
}

func inboxOf(t *testing.T, s api.Service, query api.InboxQuery) []api.WorkItem {
	return allOf(t, func(part api.Paging) (api.Page[api.WorkItem], error) {
		query.Paging, query.Total = part, true
		return s.Inbox(t.Context(), query)
	})
}

func itemsOf(t *testing.T, s api.Service, query api.WorkItemQuery) []api.WorkItem {
	return allOf(t, func(part api.Paging) (api.Page[api.WorkItem], error) {
		query.Paging, query.Total = part, true
		return s.WorkItems(t.Context(), query)
	})
}

func allOf[T any](t *testing.T, list func(api.Paging) (api.Page[T], error)) (all []T) {
	t.Helper()
	for part := (api.Paging{Limit: 3}); ; {
		page, err := list(part)
		OK(t, err)
		all, part.Cursor = append(all, page.Items...), page.Next
		if page.Next == "" {
			Equal(t, *page.Total, len(all))
			return all
		}
		Equal(t, len(page.Items), part.Limit)
	}
}

func itemID(item api.WorkItem) string { return item.ID }
