package tests_test

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const secretKey = "the key that all of these tests' nodes share"

// noticesOfLoad is what each of a load's requests tells, its child aside.
const noticesOfLoad = "instance.started item.opened item.closed item.opened item.closed instance.ended"

// onEachLog gives a test the settings of the nodes that one empty log can have, up to two.
func onEachLog(t *testing.T, test func(*testing.T, []engine.Config)) {
	if testing.Short() {
		t.Skip("starts servers")
	}
	for name, urlOf := range map[string]func(*testing.T) string{
		"embedded":     func(*testing.T) string { return "" },
		"PostgreSQL":   func(t *testing.T) string { return testservers.Postgres(t).URL },
		"EventStoreDB": func(t *testing.T) string { return esdbtest.Start(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, files := urlOf(t), t.TempDir()
			node := func() engine.Config {
				return engine.Config{Data: t.TempDir(), Log: url, Files: files, Outbound: Loopback, SecretKey: secretKey}
			}
			if url == "" {
				test(t, []engine.Config{node()})
			} else {
				test(t, []engine.Config{node(), node()})
			}
		})
	}
}

// hookLoad starts servers, and a load of which a hook hears.
func hookLoad(t *testing.T, nodes []engine.Config) (*load, *Hook) {
	hook, servers := NewHook(t), Pluck(nodes, func(config engine.Config) *process { return spawn(t, config) })
	Must(servers[0].client.Load().PutWebhook(t.Context(), "w", api.PutWebhook{
		URL: hook.URL, DefinitionIDs: []string{"d"}, Types: []api.NoticeType{
			api.NoticeInstanceStarted, api.NoticeItemOpened, api.NoticeItemClosed, api.NoticeInstanceEnded,
		},
	}))
	return startLoad(t, servers...), hook
}

// awaitNotices stops the load, checks that the first of each id came in order and that repeats are exact, and says how
// many repeats there were.
func (l *load) awaitNotices(hook *Hook) (repeats int) {
	l.stop()
	ended := func(posts []Post) bool {
		ids := map[string]bool{}
		for _, p := range posts {
			ids[p.ID] = true
		}
		return len(ids) >= len(strings.Fields(noticesOfLoad))*int(l.done.Load())
	}
	l.t.Cleanup(func() {
		if l.t.Failed() {
			page, err := l.any().WebhookDeliveries(context.Background(), "w", api.DeliveryQuery{Status: api.DeliveryPending})
			l.t.Logf("%d requests; pending: %+v, %v", l.done.Load(), page.Items, err)
		}
	})
	hook.Until(ended)
	AwaitWebhook(l.t, l.any(), "w", Exactly(0, api.DeliveryPending))
	first, told := map[string]Post{}, map[string][]string{}
	for _, p := range hook.Posts() {
		if earlier, isRepeat := first[p.ID]; isRepeat {
			Equal(l.t, string(p.Body), string(earlier.Body))
			repeats++
			continue
		}
		first[p.ID], told[p.Data.InstanceID] = p, append(told[p.Data.InstanceID], string(p.Type))
	}
	Equal(l.t, len(told), int(l.done.Load()))
	for _, types := range told {
		Equal(l.t, strings.Join(types, " "), noticesOfLoad)
	}
	return repeats
}

// leaseThatOutlastsStalls is for tests in which no node dies. A lost lease rightly has some things repeated.
const leaseThatOutlastsStalls = 30 * time.Second

func TestTwoNodesSendEachNoticeOnce(t *testing.T) {
	onEachLog(t, func(t *testing.T, nodes []engine.Config) {
		for i := range nodes {
			nodes[i].OutboxLease = leaseThatOutlastsStalls
		}
		l, hook := hookLoad(t, nodes)
		l.await(30)
		Equal(t, l.awaitNotices(hook), 0)
	})
}

func TestKillingNodesLosesNoNoticeAndKeepsItsID(t *testing.T) {
	onEachLog(t, func(t *testing.T, nodes []engine.Config) {
		for i := range nodes {
			nodes[i].OutboxLease = 3 * time.Second // A busy machine must be able to renew it.
		}
		l, hook := hookLoad(t, nodes)
		for i := range *kills / 2 {
			// Each kill finds a request that has arrived and is not answered.
			arrived, killed := make(chan struct{}, 1), make(chan struct{})
			hook.Answer(func(Post) int {
				select {
				case arrived <- struct{}{}:
				default:
				}
				<-killed
				return http.StatusOK
			})
			<-arrived
			l.servers[i%len(nodes)].kill()
			if i == 0 && len(nodes) > 1 {
				l.servers[1].restart() // So the one that sends is killed at least once.
			}
			close(killed)
			l.servers[i%len(nodes)].start()
			l.await(3)
		}
		repeats := l.awaitNotices(hook)
		if repeats == 0 {
			t.Error("no kill has cut a delivery short")
		}
		t.Logf("%d requests, %d repeats", l.done.Load(), repeats)
	})
}

func TestARestoreSendsNothingAboutThePast(t *testing.T) {
	onEachLog(t, func(t *testing.T, nodes []engine.Config) {
		hook, backup := NewHook(t), &bytes.Buffer{}
		n := Open(t, engine.Config{Outbound: Loopback, SecretKey: secretKey})
		Must(n.PutWebhook(t.Context(), "w", api.PutWebhook{URL: hook.URL}))
		n.Deploy("d", Chain(Task("a")))
		run := n.Begin("d")
		hook.Await(3)
		OK(t, n.Backup(t.Context(), backup))
		OK(t, n.Close())

		// A server that has seen the log empty must not take that for its place in it.
		OK(t, Open(t, nodes[0]).Close())
		n = Open(t, restore(t, backup.Bytes(), t.TempDir(), nodes[0]))
		Must(n.Finish(t.Context(), run.WorkItems[0].ID, api.Finish{}))
		AwaitWebhook(t, n, "w", func(all []api.NoticeDelivery) bool {
			return slices.ContainsFunc(all, func(d api.NoticeDelivery) bool {
				return d.Type == api.NoticeInstanceEnded && d.Status == api.DeliveryDelivered
			})
		})
		Equal(t, Pluck(hook.Posts()[3:], func(p Post) api.NoticeType { return p.Type }),
			[]api.NoticeType{api.NoticeItemClosed, api.NoticeInstanceEnded})
	})
}
