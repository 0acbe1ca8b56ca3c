package instance_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

var seeds = flag.Int("seeds", 60, "how many random models each property is tried on")

func seedCount() int {
	if testing.Short() {
		return min(*seeds, 15)
	}
	return *seeds
}

// sketcher writes random well-formed models: blocks with one way in and one way out.
type sketcher struct {
	*rand.Rand
	leaves []string
	rows   []string
	count  int
}

func (s *sketcher) node(scope, keys string) string {
	s.count++
	id := fmt.Sprintf("%sn%d", scope, s.count)
	s.rows = append(s.rows, fmt.Sprintf("%s: {%s}", id, keys))
	return id
}

func (s *sketcher) line(from, to, keys string) {
	s.rows = append(s.rows, fmt.Sprintf("%s > %s {%s}", from, to, keys))
}

var leaves = []string{
	"", "candidate: {groupIds: [hr]}", "count: 2", "mode: all, candidate: {groupIds: [hr]}",
	"mode: sequence, candidate: {expression: members(\"leads\")}",
	"mode: vote, candidate: {userIds: [p, q, r]}", "deadline: {after: 1h, then: approve}",
	"deadline: {after: 1h, then: escalate, to: {expression: manager(starter)}}",
	"each: {over: \"2\", as: x}", "each: {over: \"[1, 2, 3]\", as: x, sequential: true, until: x == 2}", "type: gateway",
	"type: set, values: {n: n + 1}",
	"type: timer, after: 1h", "type: message, message: m", "type: service, job: j",
	"type: call, definitionId: c, version: 1", "type: send, message: s",
	"type: set, values: {d: '" + dear + "'}", "candidate: {userIds: [ana], when: '" + dear + "'}",
}

// dear is quick, and yet is priced at all the work of a command, so a run pauses after it.
const dear = `"b" matches "(?i)[a-é][a-é]?[a-é]?"`

func (s *sketcher) block(scope string, depth int) (in, out string) {
	if depth == 0 {
		in = s.node(scope, s.leaves[s.IntN(len(s.leaves))])
		return in, in
	}
	between := func(from, to, keys string) {
		first, last := s.block(scope, s.IntN(depth))
		s.line(from, first, keys)
		s.line(last, to, "")
	}
	gate := func(keys string) string { return s.node(scope, "type: gateway"+keys) }
	switch kind := s.IntN(9); kind {
	case 0, 1, 2, 3:
		split, join := []string{"xor", "and", "or", "and"}[kind], []string{"xor", "and", "or", "first"}[kind]
		in, out = gate(", split: "+split), gate(", join: "+join)
		between(in, out, "condition: n % 2 == 0")
		between(in, out, "condition: n % 3 == 0")
		between(in, out, "default: true")
	case 4:
		in, out = gate(""), s.node(scope, "")
		between(in, out, "")
		s.line(out, in, "on: reject")
	case 5:
		in = s.node(scope, []string{"", "each: {over: \"2\"}"}[s.IntN(2)])
		first, last := s.block(in+".", depth-1)
		s.line(in+".start", first, "")
		s.line(last, in+".end", "")
		out = in
	case 6:
		in, out = s.node(scope, ""), gate("")
		s.line(in, out, "")
		between(s.node(scope, "type: timer, after: 2h, attachedTo: "+in), out, "")
	case 7:
		in, out = gate(", split: race"), gate("")
		for _, keys := range []string{"type: timer, after: 1h", "type: message, message: m"} {
			rival := s.node(scope, keys)
			s.line(in, rival, "")
			between(rival, out, "")
		}
	default:
		in, out = gate(""), gate("")
		middle := gate("")
		between(in, middle, "")
		between(middle, out, "")
	}
	return in, out
}

// player does at random what people, workers, children and the clock might.
type player struct {
	*world
	*rand.Rand
	story []string
	// leavesJobs keeps it from acting as a worker.
	leavesJobs bool
}

func (p *player) try(user string, command instance.Command) {
	_, err := p.do(user, command)
	p.story = append(p.story, fmt.Sprintf("%T%+v: %v", command, command, err))
	if api.CodeOf(err) == api.Internal {
		p.t.Fatal(err)
	}
}

// advance moves something on.
func (p *player) advance(outcome model.Outcome) {
	if p.state.Suspended {
		p.try(instance.RootActor, instance.Resume{})
		return
	}
	if len(p.state.Visits) == 0 || p.state.Paused() && p.IntN(2) == 0 {
		p.try(instance.SystemActor, instance.Continue{})
		return
	}
	v := p.state.Visits[p.IntN(len(p.state.Visits))]
	switch at := slices.IndexFunc(p.state.Items, func(item instance.Item) bool { return item.Visit == v.Visit }); {
	case !v.Due.IsZero() && (at < 0 || p.IntN(3) == 0):
		p.now = slices.MaxFunc([]time.Time{p.now, v.Due}, time.Time.Compare)
		p.try(instance.SystemActor, instance.FireTimer{Visit: v.Visit})
	case at >= 0:
		finish := api.Finish{Outcome: outcome, Variables: model.Variables{"n": p.IntN(6)}}
		p.try(instance.RootActor, instance.Finish{Item: p.state.Items[at].Number, Finish: finish})
	case v.Awaits != "":
		p.try(instance.RootActor, instance.Deliver{Name: v.Awaits, Broadcast: p.IntN(2) == 0})
	case v.Job != nil && !p.leavesJobs:
		p.try(instance.RootActor, instance.ActivateJob{Visit: v.Visit, Type: "j", LeaseHash: "x", For: time.Hour})
		p.try(instance.RootActor, instance.CompleteJob{Lease: instance.Lease{Visit: v.Visit, Hash: "x"}})
	case v.Call != nil:
		p.try(instance.SystemActor,
			instance.HearChild{
				Child: &instance.State{
					ID: v.Call.ChildID, Phase: api.StatusCompleted,
					Origin: events.Origin{Parent: &events.Parent{Visit: v.Visit}},
				},
			})
	case v.Delivery != nil:
		p.try(instance.SystemActor, instance.ConfirmDelivery{Visit: v.Visit})
	}
}

// meddle does something that moves nothing on.
func (p *player) meddle() {
	commands := []instance.Command{
		instance.Suspend{}, instance.Deliver{Name: "m"},
		instance.Migrate{To: events.Binding{Version: p.state.Version + 1}, Graph: p.graph},
	}
	if len(p.state.Items) > 0 {
		item, person := p.state.Items[p.IntN(len(p.state.Items))], []string{"ana", "bo", "p"}[p.IntN(3)]
		commands = append(commands, instance.Claim{Item: item.Number}, instance.Release{Item: item.Number},
			instance.Forward{Item: item.Number, To: person}, instance.AddSigner{Item: item.Number, User: person})
		if targets := p.state.PresentItem(&item, p.env(instance.RootActor)).ReturnTo; len(targets) > 0 {
			commands = append(commands,
				slices.Repeat([]instance.Command{instance.Return{Item: item.Number, To: targets[p.IntN(len(targets))]}}, 6)...)
		}
		if slices.ContainsFunc(p.graph.Node(item.Node).Out, func(line *graph.Line) bool { return line.On == model.Reject }) {
			commands = append(commands, instance.Finish{Item: item.Number, Finish: api.Finish{Outcome: model.Reject}})
		}
	}
	p.try(instance.RootActor, commands[p.IntN(len(commands))])
}

func (p *player) start() {
	p.try("lin", instance.Create{Origin: events.Origin{Starter: "lin", Variables: model.Variables{"n": p.IntN(6)}}})
}

func TestAWellFormedModelAlwaysEndsAndReplaysAlike(t *testing.T) {
	for seed := range seedCount() {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		s := &sketcher{Rand: random, leaves: leaves}
		in, out := s.block("", 1+seed%4)
		s.line("start", in, "")
		s.line(out, "end", "")
		g := graph.Compile(sketch(t, s.rows))
		p := &player{world: newWorld(t, g), Rand: random}
		fail := func(format string, args ...any) {
			t.Fatalf("seed %d: %s\n%s\n\n%s", seed, fmt.Sprintf(format, args...), strings.Join(s.rows, "\n"),
				strings.Join(p.story, "\n"))
		}
		if faults := errorsOf(g); faults != nil {
			fail("it does not validate: %v", faults)
		}
		p.start()
		for step := 0; !p.state.Ended(); step++ {
			if step < 60 && p.IntN(3) == 0 {
				p.meddle()
			} else {
				p.advance(model.Approve)
			}
			if len(p.state.Incidents) > 0 || step > 5000 {
				fail("it does not end: %+v", p.state.Present(g, 0).Incidents)
			}
		}
		reached := slices.DeleteFunc(p.state.Trail(g), func(v api.Visit) bool { return v.Node != "end" })
		if p.state.Status() != api.StatusCompleted || len(reached) != 1 {
			fail("it is %s, and reached the end %d times", p.state.Status(), len(reached))
		}
		p.groups = map[string][]string{"hr": {"someone"}, "leads": {"else"}}
		if found, err := instance.WhatIf("i", p.history, g, p.world); found != nil || err != nil {
			fail("what-if on the same model gives %+v, %v", found, err)
		}
	}
}

func TestTheDeadlockCheckNeverRefusesAModelThatCanFinish(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many models to find one that is refused")
	}
	refused, finished := 0, 0
	for seed := range 2 * *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		g := graph.Compile(sketch(t, tangle(random)))
		faults := errorsOf(g)
		deadlocks := len(faults) == 1 && strings.HasPrefix(faults[0], "deadlock")
		if deadlocks {
			refused++
		} else if faults != nil {
			continue
		}
		for range 6 {
			p := &player{world: newWorld(t, g), Rand: random}
			p.start()
			for step := 0; step < 40 && p.state.Status() == api.StatusRunning; step++ {
				p.advance(model.Approve)
			}
			if state := p.state; state.Status() == api.StatusRunning && len(state.Visits) == 0 && !state.Paused() {
				t.Fatalf("seed %d hangs in silence", seed)
			} else if state.Ended() && deadlocks {
				t.Fatalf("seed %d finishes, though validation says: %s", seed, faults[0])
			} else if state.Ended() {
				finished++
			}
		}
	}
	if refused == 0 || finished == 0 {
		t.Fatalf("%d models were refused and %d runs finished, so nothing was compared", refused, finished)
	}
}

// tangle writes a graph with gates and lines at random.
func tangle(random *rand.Rand) (rows []string) {
	size, gates := 3+random.IntN(4), []string{"xor", "and", "or", "first"}
	linked := map[[2]int]bool{}
	link := func(from, to int) {
		if !linked[[2]int{from, to}] {
			linked[[2]int{from, to}] = true
			rows = append(rows, fmt.Sprintf("g%d > t%d {condition: n %% %d == 0}", from, to, 1+random.IntN(3)))
		}
	}
	for i := range size {
		rows = append(rows, fmt.Sprintf("t%d: {join: %s}", i, gates[random.IntN(4)]),
			fmt.Sprintf("g%d: {type: gateway, split: %s}", i, gates[random.IntN(3)]), fmt.Sprintf("t%d > g%d", i, i))
		if i > 0 {
			link(random.IntN(i), i)
		}
	}
	for range 1 + random.IntN(4) {
		from := random.IntN(size - 1)
		link(from, min(size-1, max(1, from-1+random.IntN(4))))
	}
	return append(rows, "start > t0")
}
