package graph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

func TestDeadlocks(t *testing.T) {
	const (
		join  = "{id: j, type: gateway, join: and}"
		fork  = ", {id: f, type: gateway, split: and}"
		stuck = "start g ?a j end, g b j"
		scope = `{id: s, type: scope, nodes: [{id: in, type: start}, {id: a, type: gateway}, {id: j, type: end, join: and}],
			lines: [{from: in, to: a, condition: x}, {from: in, to: j}, {from: a, to: j}]}`
	)
	for name, c := range map[string][3]string{
		"xor into and":       {join, stuck, "error deadlock j"},
		"with a way round":   {join, "start ?end, " + stuck, "warning deadlock j"},
		"or into and":        {join + ", {id: g, type: gateway, split: or}", stuck, "warning deadlock j"},
		"xor into or":        {"{id: j, type: gateway, join: or}", stuck, ""},
		"a loop line passes": {join + fork, "start f a j c ?end, f b j, c j", ""},
		"terminate clears":   {join + fork + ", {id: t, type: end, terminate: true}", "start f g ?a j end, g b j, f t", ""},
		"a race into and": {join + ", {id: g, type: gateway, split: race}, {id: a, type: timer, after: 1s}, " +
			"{id: b, type: message, message: m}", "start g a j end, g b j", "error deadlock j"},
		"first cancels the rest": {join + fork + ", {id: k, type: gateway, join: first}",
			"start f a k j end, f b ?k, b c j", "warning deadlock j"},
		"a reminder is no way out": {join + ", {id: a, type: message, message: m}, " +
			"{id: t, type: timer, every: 1h, attachedTo: a, interrupting: false}", stuck + ", t end", "error deadlock j"},
		"a timer may feed a join": {join + ", {id: a, type: message, message: m}, " +
			"{id: t, type: timer, after: 1h, attachedTo: a, interrupting: false}", "start a j end, t j", "warning deadlock j"},
		"a call may end anyhow":  {join + ", {id: a, type: call, definitionId: d}", stuck, "warning deadlock j"},
		"calls side by side":     {join + fork + ", {id: a, type: call, definitionId: d}", "start f a j end, f j", ""},
		"inside a scope":         {scope, "start s end", "error deadlock j"},
		"inside an optional one": {scope, "start ?s end, start end", "warning deadlock j"},
		"or joins in a circle": {"{id: p, type: gateway, join: or}, {id: q, type: gateway, join: or}" + fork,
			"start f p ?q ?p end, f q end", "error deadlock q"},
		"endless tokens": {join + fork, "start a f ?a, f j end, f b j, f c ?j, c end",
			"warning ignored_condition f, warning deadlock_unchecked start"},
	} {
		if got := brief(validate(sketch(t, c[0], c[1]))); got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
	}
	if trace := validate(sketch(t, join, stuck))[0].Trace; !slices.Equal(trace, []string{"start", "g", "a", "j"}) {
		t.Errorf("trace %v", trace)
	}
}

func randomModel(random *rand.Rand) *model.Model {
	m := &model.Model{Nodes: []model.Node{{ID: "0", Type: model.Start}}}
	link := func(from, to int) {
		m.Lines = append(m.Lines,
			model.Line{ID: fmt.Sprint("l", len(m.Lines)), From: fmt.Sprint(from), To: fmt.Sprint(to), Condition: "x"})
	}
	gates, count := []model.Gate{model.Xor, model.Xor, model.And}, 3+random.IntN(6)
	for i := 1; i < count; i++ {
		m.Nodes = append(m.Nodes,
			model.Node{ID: fmt.Sprint(i), Type: model.Gateway, Join: gates[1+random.IntN(2)], Split: gates[random.IntN(3)]})
		link(random.IntN(i), i)
	}
	for range random.IntN(5) {
		link(random.IntN(count), 1+random.IntN(count-1))
	}
	return m
}

func TestALoopLinesTargetLiesOnEveryPathToItsSource(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		g := graph.Compile(randomModel(random))
		for _, target := range g.Nodes[1:] {
			around := g.Downstream(target, g.Top.Start.Out)
			for _, line := range target.In {
				if want := line.From != g.Top.Start && !around.Has(line.From); line.Loop != want {
					t.Fatalf("line %s of %+v: loop is %v", line.ID, g.Model.Lines, line.Loop)
				}
			}
		}
	}
}

// everyRun plays tokens on lines in every order, as the manual describes them.
func everyRun(g *graph.Graph) (finishes, sticks, complete bool) {
	type tokens [12]int8
	index := func(line *graph.Line) int {
		return slices.IndexFunc(g.Model.Lines, func(l model.Line) bool { return l.ID == line.ID })
	}
	var queue []tokens
	seen := map[tokens]bool{}
	fire := func(n *graph.Node, state tokens, consumed ...*graph.Line) {
		for _, line := range consumed {
			state[index(line)]--
		}
		choices := [][]*graph.Line{n.Out}
		if n.Split != model.And && len(n.Out) > 0 {
			choices = slices.Collect(slices.Chunk(n.Out, 1))
		}
		for _, lines := range choices {
			next := state
			for _, line := range lines {
				next[index(line)]++
			}
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	fire(g.Top.Start, tokens{})
	for ; len(queue) > 0 && len(seen) < 100; queue = queue[1:] {
		state, moved := queue[0], false
		for _, n := range g.Nodes {
			needed := slices.DeleteFunc(slices.Clone(n.In), func(l *graph.Line) bool { return l.Loop })
			for _, line := range n.In {
				switch {
				case state[index(line)] == 0:
				case n.Join != model.And || line.Loop:
					moved = true
					fire(n, state, line)
				case !slices.ContainsFunc(needed, func(l *graph.Line) bool { return state[index(l)] == 0 }):
					moved = true
					fire(n, state, needed...)
				}
			}
		}
		finishes, sticks = finishes || state == tokens{}, sticks || !moved && state != tokens{}
	}
	return finishes, sticks, len(queue) == 0
}

func TestTheSearchAgreesWithPlayingEveryRun(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(2, 2)), map[model.Severity]int{}
	models := 2000
	if testing.Short() {
		models = 500
	}
	for range models {
		g := graph.Compile(randomModel(random))
		finishes, sticks, complete := everyRun(g)
		if !complete {
			continue
		}
		var verdict model.Severity
		for _, p := range graph.Validate(g, model.Places{}) {
			if p.Code == "deadlock" {
				verdict = p.Severity
			}
		}
		verdicts[verdict]++
		if sticks != (verdict != "") || finishes && verdict == model.SeverityError {
			t.Fatalf("finishes %v, sticks %v, but the verdict is %q for %+v", finishes, sticks, verdict, g.Model)
		}
	}
	if len(verdicts) != 3 {
		t.Fatalf("the models are too alike: %v", verdicts)
	}
}

// forks is a chain of parallel blocks of tasks, each of which can be sent back.
func forks(blocks, width int) *model.Model {
	m := &model.Model{Nodes: []model.Node{{ID: "j0", Type: model.Start, Split: model.And}}}
	for b := 1; b <= blocks; b++ {
		join := fmt.Sprint("j", b)
		for w := range width {
			id := fmt.Sprint("t", b, "_", w)
			m.Nodes = append(m.Nodes, model.Node{ID: id, Type: model.Task, Assignee: model.Expression("owner" + id)})
			m.Lines = append(m.Lines, model.Line{From: fmt.Sprint("j", b-1), To: id}, model.Line{From: id, To: join},
				model.Line{From: id, To: id, On: model.Reject})
		}
		m.Nodes = append(m.Nodes, model.Node{ID: join, Type: model.Gateway, Join: model.And, Split: model.And})
	}
	m.Nodes[len(m.Nodes)-1].Type = model.End
	return m
}

func TestTheLargestModelsFitTheBudget(t *testing.T) {
	for _, m := range []*model.Model{forks(399, 4), forks(1, 1998)} {
		if problems := validate(m); len(problems) > 0 {
			t.Error(brief(problems))
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	for _, shape := range [][2]int{{40, 4}, {399, 4}, {1, 198}, {1, 1998}} {
		m := forks(shape[0], shape[1])
		b.Run(fmt.Sprintf("nodes=%d/width=%d", len(m.Nodes), shape[1]), func(b *testing.B) {
			for b.Loop() {
				validate(m)
			}
		})
	}
}
