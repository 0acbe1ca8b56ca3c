package index_test

import (
	"cmp"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/index"
)

var seeds = flag.Int("seeds", 1, "how many random offices to try")

// tangled has every way to gain or lose sight of a request, or of a field in it.
const tangled = `
id: claim
name: Claim
title: '"Claim: " + reason'
inputs:
  - {name: amount, type: number, summary: true}
  - {name: reason, type: string, summary: true}
  - {name: secret, type: string, summary: true, visibleTo: [second]}
  - {name: salary, type: integer, visibleTo: [first]}
nodes:
  - {id: start, type: start}
  - {id: first, type: task, excludeStarter: true, candidate: {userIds: [ana], groupIds: [hr]}, cc: {groupIds: [it]}}
  - id: second
    type: task
    distinctFrom: [first]
    candidate: {userIds: [bo, cy], groupIds: [it]}
    form: {edit: [amount]}
  - {id: call, type: call, definitionId: pay, inheritVariables: true}
  - {id: end, type: end}
lines: [{from: start, to: first}, {from: first, to: second}, {from: second, to: call}, {from: call, to: end}]
`

const called = `
id: pay
options: {usableAsActivity: true}
inputs: [{name: amount, type: number}, {name: secret, type: string}]
nodes:
  - {id: start, type: start}
  - {id: pay, type: task, mode: all, candidate: {userIds: [cy, di]}}
  - {id: end, type: end}
lines: [{from: start, to: pay}, {from: pay, to: end}]
`

var staff = map[string][]string{"ana": {"hr"}, "bo": {"hr", "it"}, "cy": {"it"}, "di": nil, "ed": {"hr"}, "flo": nil}

type office struct {
	Node
	t      *testing.T
	random *rand.Rand
	clock  *setClock
}

func pick[T any](o office, from ...T) T { return from[o.random.IntN(len(from))] }

func (o office) someone() string { return pick(o, slices.Sorted(maps.Keys(staff))...) }

func TestListsGiveEachPersonWhatTheGateGivesThem(t *testing.T) {
	onEachStore(t, func(t *testing.T, open func(*testing.T, engine.Config) Node) {
		for seed := range *seeds {
			o := office{t: t, random: rand.New(rand.NewPCG(uint64(seed), 16)), clock: &setClock{}}
			o.clock.set("2030-01-30T00:00:00Z")
			// With so small a cache, the index reads most instances again from the log.
			o.Node = open(t, engine.Config{Clock: o.clock, CacheMiB: 1})
			o.hire()
			for range 90 {
				o.act()
			}
			o.compare()
			t.Run("rebuilt, and walked as if it were large", func(t *testing.T) {
				Must(o.Rebuild(t.Context()))
				index.WalkAlways(t)
				o.t = t
				o.compare()
			})
		}
	})
}

func (o office) hire() {
	ctx := o.t.Context()
	for id, groups := range staff {
		Must(o.PutUser(ctx, id, api.PutUser{Name: strings.ToUpper(id), Groups: groups}))
	}
	deploy(o.Node, called)
	deploy(o.Node, tangled)
	Must(o.SetDefinitionAccess(ctx, "pay", api.Access{Viewers: api.People{UserIDs: []string{"ed"}}}))
	Must(o.Delegate(ctx, api.NewDelegation{User: "cy", To: "flo", DefinitionIDs: []string{"claim"}}))
	Must(o.Delegate(ctx, api.NewDelegation{User: "bo", To: "ana"}))
}

// act does something at random. Much of it is refused, which changes nothing.
func (o office) act() {
	ctx := o.t.Context()
	o.clock.pass(pick(o, 0, time.Hour))
	open := Must(o.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})).Items
	if len(open) == 0 || o.random.IntN(6) == 0 {
		Must(o.As("", o.someone()).StartInstance(ctx, api.StartInstance{
			DefinitionID: "claim", Start: new(o.random.IntN(8) > 0), Variables: model.Variables{
				"amount": pick[any](o, nil, -1.5, 9, 10, 10, 100.25), "reason": pick(o, "Taxi", "请假 taxi", "50%"),
				"secret": pick[any](o, nil, "flu", "gout"), "salary": pick(o, 1, 2, 3),
			},
		}))
		return
	}
	item := pick(o, open...)
	who := o.As("", cmp.Or(item.Assignee, o.someone()))
	switch o.random.IntN(20) {
	case 0:
		_, _ = who.Claim(ctx, item.ID)
	case 1:
		_, _ = who.Release(ctx, item.ID)
	case 2:
		_, _ = who.Forward(ctx, item.ID, api.Handover{To: o.someone()})
	case 3:
		other := o.someone()
		_, _ = who.Forward(ctx, item.ID, api.Handover{To: other})
		_, _ = o.As("", other).Forward(ctx, item.ID, api.Handover{To: Must(who.Me(ctx)).ID})
	case 4:
		_, _ = who.Return(ctx, item.ID, api.Handover{To: "start"})
	case 5:
		_, _ = who.AddSigner(ctx, item.ID, o.someone())
	case 6:
		_, _ = o.SuspendInstance(ctx, item.InstanceID)
	case 7:
		_, _ = o.SetVariables(ctx, item.InstanceID, model.Variables{"amount": 7, "secret": "mumps"})
	case 8:
		_ = o.DeleteInstance(ctx, item.InstanceID)
	case 9:
		_, _ = who.Finish(ctx, item.ID, api.Finish{Outcome: model.Reject})
	default:
		_, _ = who.Finish(ctx, item.ID, api.Finish{})
	}
	OK(o.t, o.Settle(ctx))
}

// compare reads each instance through the gate, and works out from those what each list must hold.
func (o office) compare() {
	t, ctx := o.t, o.t.Context()
	var ids []string
	for _, e := range slices.Backward(o.Feed(api.EventQuery{})) {
		if _, kind, id := events.Stream(e.Stream).Parts(); kind == events.KindInstance && e.Revision == 0 {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		t.Fatal("no instance was started")
	}
	for _, id := range slices.Sorted(maps.Keys(staff)) {
		person := o.As("", id)
		var readable []api.Instance
		for _, id := range ids {
			if found, err := person.Instance(ctx, id); err == nil {
				readable = append(readable, found)
			}
		}
		Equal(t, Pluck(instancesOf(t, person, api.InstanceQuery{}), rowOf), Pluck(readable, rowOf))
		o.compareSearches(person, readable)
		o.compareInbox(person, readable)
	}
}

func rowOf(i api.Instance) api.Instance {
	i.Variables, i.Outputs, i.Active, i.WorkItems, i.Incidents = nil, nil, nil, nil, nil
	i.Fields, i.Withdrawable, i.Remindable = nil, false, false
	if i.Cause != nil {
		i.Cause = &api.Cause{Kind: i.Cause.Kind, By: i.Cause.By}
	}
	return i
}

func (o office) compareSearches(person api.Service, readable []api.Instance) {
	expect := func(search api.Search, matches func(api.Instance) bool) {
		o.t.Helper()
		want := slices.DeleteFunc(slices.Clone(readable), func(i api.Instance) bool { return !matches(i) })
		Equal(o.t, Pluck(instancesOf(o.t, person, api.InstanceQuery{Search: search}), IDOf), Pluck(want, IDOf))
	}
	expect(api.Search{Words: "GOUT"}, func(i api.Instance) bool { return i.Variables["secret"] == "gout" })
	expect(api.Search{Fields: "var.secret=flu&var.secret=mumps"},
		func(i api.Instance) bool { return i.Variables["secret"] == "flu" || i.Variables["secret"] == "mumps" })
	expect(api.Search{Fields: "var.amount.gte=7&var.amount.lte=10", From: "2030-01-30T09:00:00Z"},
		func(i api.Instance) bool {
			return slices.Contains([]any{7, 9, 10}, i.Variables["amount"]) && i.StartedAt != nil &&
				!i.StartedAt.Before(time.Date(2030, 1, 30, 9, 0, 0, 0, time.UTC))
		})
	for _, name := range []string{"amount", "salary"} {
		want := slices.Clone(readable)
		slices.SortStableFunc(want, func(a, b api.Instance) int {
			order, _ := values.CompareNumbers(cmp.Or(b.Variables[name], -99), cmp.Or(a.Variables[name], -99))
			return order
		})
		// A child holds the salary, and does not declare it.
		want = slices.DeleteFunc(want, func(i api.Instance) bool { return i.ParentID != "" })
		got := instancesOf(o.t, person, api.InstanceQuery{Top: true, Search: api.Search{Sort: "-var." + name}})
		Equal(o.t, Pluck(got, IDOf), Pluck(want, IDOf))
	}
}

func (o office) compareInbox(person api.Service, readable []api.Instance) {
	t, ctx := o.t, o.t.Context()
	me := Must(person.Me(ctx)).ID
	var open, done []string
	for _, i := range readable {
		for _, visit := range Must(person.Trail(ctx, i.ID, api.Paging{Limit: 1000})).Items {
			for _, item := range visit.WorkItems {
				forwarded := slices.ContainsFunc(item.Handovers, func(f api.Forwarding) bool { return f.By == me })
				if forwarded || item.Status == api.ItemFinished && (item.By == me || item.OnBehalfOf == me) {
					done = append(done, item.ID)
				}
				if len(Must(person.WorkItem(ctx, item.ID)).Actions) > 0 {
					open = append(open, item.ID)
				}
			}
		}
	}
	for view, want := range map[api.InboxView][]string{api.InboxOpen: open, api.InboxDone: done} {
		for _, sort := range []string{"", "-var.amount", "dueAt"} {
			got := Pluck(inboxOf(t, person, api.InboxQuery{View: view, Search: api.Search{Sort: sort}}), itemID)
			Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
		}
	}
	Equal(t, Must(person.InboxCounts(ctx)).Open, len(open))
}
