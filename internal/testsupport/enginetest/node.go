// Package enginetest runs real engines in tests: alone, or several on shared stores with faults in between.
package enginetest

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/model"
)

// Node is an engine in a test, with the root's session in the default tenant.
type Node struct {
	*engine.Engine
	api.Service
	T testing.TB
}

// Quiet logs nothing.
var Quiet = slog.New(slog.DiscardHandler)

// Open starts an engine, in memory unless the config says otherwise.
func Open(t testing.TB, config engine.Config) Node {
	t.Helper()
	if config.Data == "" && config.Log == "" {
		config.Log = "memory:"
	}
	if config.Data == "" && config.Views == "" {
		config.Views = "memory:"
	}
	if config.Logger == nil {
		config.Logger = Quiet
	}
	opened, err := engine.Open(config)
	OK(t, err)
	return NodeOf(t, opened)
}

// NodeOf takes an engine that is closed when the test ends.
func NodeOf(t testing.TB, opened *engine.Engine) Node {
	t.Cleanup(func() { _ = opened.Close() })
	return Node{opened, opened.Admin(""), t}
}

// Save saves a model as a draft.
func (n Node) Save(id string, m model.Model) api.Version {
	return Must(n.SaveDraft(n.T.Context(), DraftOf(id, m, false)))[0]
}

// Deploy saves and publishes a model.
func (n Node) Deploy(id string, m model.Model) api.Version {
	return Must(n.SaveDraft(n.T.Context(), DraftOf(id, m, true)))[0]
}

// Begin starts an instance.
func (n Node) Begin(id string) api.Instance {
	return Must(n.StartInstance(n.T.Context(), api.StartInstance{DefinitionID: id}))
}

// Settled is an instance once all that follows from earlier commands has happened.
func (n Node) Settled(id string) api.Instance {
	OK(n.T, n.Settle(n.T.Context()))
	return Must(n.Instance(n.T.Context(), id))
}

// Lease takes the oldest job of a type for a minute, once all that follows from earlier commands has happened.
func (n Node) Lease(jobType string) api.Job {
	n.T.Helper()
	OK(n.T, n.Settle(n.T.Context()))
	jobs := Must(n.ActivateJobs(n.T.Context(), api.ActivateJobs{Type: jobType, Lease: "1m"}))
	if len(jobs) == 0 {
		n.T.Fatalf("no job of the type %q is offered", jobType)
	}
	return jobs[0]
}

// DoJob leases a job, and completes it with the variable ref if one is given.
func (n Node) DoJob(jobType, ref string) api.Job {
	n.T.Helper()
	job := n.Lease(jobType)
	result := api.CompleteJob{Lease: job.Lease}
	if ref != "" {
		result.Variables = model.Variables{"ref": ref}
	}
	Must(n.CompleteJob(n.T.Context(), job.ID, result))
	return job
}

// List gives all instances that a query matches.
func (n Node) List(query api.InstanceQuery) []api.Instance {
	return Must(paging.All(func(part api.Paging) (api.Page[api.Instance], error) {
		query.Paging = part
		return n.Instances(n.T.Context(), query)
	}))
}

// Feed gives all events that a query matches.
func (n Node) Feed(query api.EventQuery) []api.Event {
	return Must(paging.All(func(part api.Paging) (api.Page[api.Event], error) {
		query.Paging = part
		return n.Events(n.T.Context(), query)
	}))
}

// Flags lists versions, newest first, as in "3L 2P 1": L is the latest and P the published one.
func (n Node) Flags(id string) string {
	var flags []string
	for _, v := range Must(n.Versions(n.T.Context(), id, api.Paging{Limit: 1000})).Items {
		flags = append(flags,
			fmt.Sprint(v.Version, map[bool]string{true: "L"}[v.IsLatest], map[bool]string{true: "P"}[v.IsPublished]))
	}
	return strings.Join(flags, " ")
}

// In is the same node with the root's session in another tenant.
func (n Node) In(tenant string) Node { return Node{n.Engine, n.Admin(tenant), n.T} }

// Metrics is the text of /metrics. The node's root token must be RootToken.
func (n Node) Metrics() string {
	request, answer := httptest.NewRequest(http.MethodGet, "/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+RootToken)
	n.Handler().ServeHTTP(answer, request)
	return answer.Body.String()
}

// RootToken is that of a cluster's nodes.
const RootToken = "the-root-token-of-tests"
