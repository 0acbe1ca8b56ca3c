package tests

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// node is an engine in a test, with the root's session in the default tenant.
type node struct {
	*engine.Engine
	api.Service
	t testing.TB
}

var quiet = slog.New(slog.DiscardHandler)

// open starts an engine, in memory unless the config says otherwise.
func open(t testing.TB, config engine.Config) node {
	t.Helper()
	if config.Data == "" && config.Log == "" {
		config.Log = "memory:"
	}
	if config.Data == "" && config.Views == "" {
		config.Views = "memory:"
	}
	config.Logger = quiet
	opened, err := engine.Open(config)
	return wrap(t, opened, err)
}

func wrap(t testing.TB, opened *engine.Engine, err error) node {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	return node{opened, opened.Admin(""), t}
}

// must gives the result of a call that has no reason to fail. It panics, so that it can wrap the call as it stands.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if reflect.DeepEqual(got, want) {
		return // Diff is slow on large values.
	}
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Fatalf("(-want +got):\n%s", difference)
	}
}

func refused(t testing.TB, err error, want api.Code) {
	t.Helper()
	_ = refusalOf(t, err, want)
}

func refusalOf(t testing.TB, err error, want api.Code) *api.Error {
	t.Helper()
	refusal, _ := errors.AsType[*api.Error](err)
	if refusal == nil || refusal.Code != want {
		t.Fatalf("got %s (%v), want %s", api.CodeOf(err), err, want)
	}
	return refusal
}

func failure[T any](_ T, err error) error { return err }

func task(id string, users ...string) model.Node {
	if users == nil {
		users = []string{"ana"}
	}
	return model.Node{ID: id, Type: model.Task, Candidate: model.Rules{{UserIDs: users}}}
}

func call(callee string) model.Node {
	return model.Node{ID: "call-" + callee, Type: model.Call, DefinitionID: callee}
}

// chain is a start, the nodes in a row, and an end.
func chain(nodes ...model.Node) model.Model {
	m := model.Model{
		Nodes: append(append([]model.Node{{ID: "start", Type: model.Start}}, nodes...),
			model.Node{ID: "end", Type: model.End}),
	}
	for i, to := range m.Nodes[1:] {
		m.Lines = append(m.Lines, model.Line{From: m.Nodes[i].ID, To: to.ID})
	}
	return m
}

// activity is a chain that others may call, and that re-pins them.
func activity(nodes ...model.Node) model.Model {
	m := chain(nodes...)
	m.Options = model.Options{UsableAsActivity: true, AutoUpdateConsumingWorkflows: true}
	return m
}

func draftOf(id string, m model.Model, publish bool) api.SaveDraft {
	return api.SaveDraft{File: api.File{Source: must(json.Marshal(m))}, DefinitionID: id, Publish: publish}
}

func (n node) save(id string, m model.Model) api.Version {
	return must(n.SaveDraft(n.t.Context(), draftOf(id, m, false)))[0]
}

func (n node) deploy(id string, m model.Model) api.Version {
	return must(n.SaveDraft(n.t.Context(), draftOf(id, m, true)))[0]
}

func (n node) begin(id string) api.Instance {
	return must(n.StartInstance(n.t.Context(), api.StartInstance{DefinitionID: id}))
}

// settled is an instance once all that follows from earlier commands has happened.
func (n node) settled(id string) api.Instance {
	ok(n.t, n.Settle(n.t.Context()))
	return must(n.Instance(n.t.Context(), id))
}

func (n node) list(query api.InstanceQuery) []api.Instance {
	return must(paging.All(func(part api.Paging) (api.Page[api.Instance], error) {
		query.Paging = part
		return n.Instances(n.t.Context(), query)
	}))
}

func (n node) feed(query api.EventQuery) []api.Event {
	return must(paging.All(func(part api.Paging) (api.Page[api.Event], error) {
		query.Paging = part
		return n.Events(n.t.Context(), query)
	}))
}

// flags lists versions, newest first, as in "3L 2P 1": L is the latest and P the published one.
func (n node) flags(id string) string {
	var flags []string
	for _, v := range must(n.Versions(n.t.Context(), id, api.Paging{Limit: 1000})).Items {
		flags = append(flags,
			fmt.Sprint(v.Version, map[bool]string{true: "L"}[v.IsLatest], map[bool]string{true: "P"}[v.IsPublished]))
	}
	return strings.Join(flags, " ")
}

// inParallel calls do with each number below count, from 64 goroutines.
func inParallel(t testing.TB, count int, do func(i int) error) {
	t.Helper()
	var group errgroup.Group
	for first := range min(64, count) {
		group.Go(func() (err error) {
			for i := first; i < count && err == nil; i += 64 {
				err = do(i)
			}
			return err
		})
	}
	ok(t, group.Wait())
}

func pluck[T, V any](list []T, of func(T) V) (values []V) {
	for _, member := range list {
		values = append(values, of(member))
	}
	return values
}

func idOf(i api.Instance) string { return i.ID }
