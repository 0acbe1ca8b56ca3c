package design_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(source string) *model.Model { return &must(native.YAML.Materialize([]byte(source)))[0].Model }

// sketch makes a model of lines such as "a>b" or "a>b:reject". A name's first letter is its type.
func sketch(lines string) *model.Model {
	kinds := map[byte]model.Node{
		's': {Type: model.Start}, 'e': {Type: model.End}, 'x': {Type: model.Gateway},
		'p': {Type: model.Gateway, Split: model.And}, 'j': {Type: model.Gateway, Join: model.And},
	}
	m := &model.Model{}
	for written := range strings.FieldsSeq(lines) {
		ends, on, _ := strings.Cut(written, ":")
		from, to, _ := strings.Cut(ends, ">")
		m.Lines = append(m.Lines, model.Line{ID: from + "-" + to, From: from, To: to, On: model.Outcome(on)})
		for _, id := range []string{from, to} {
			node, special := kinds[id[0]]
			if !special {
				node = approval()
			}
			node.ID = id
			if !slices.ContainsFunc(m.Nodes, func(other model.Node) bool { return other.ID == id }) {
				m.Nodes = append(m.Nodes, node)
			}
		}
	}
	return m
}

func approval() model.Node {
	return model.Node{Type: model.Task, Candidate: model.Rules{{UserIDs: []string{"ana"}}}}
}

func drawn(m *model.Model) string {
	var lines []string
	for _, line := range m.Lines {
		lines = append(lines, strings.TrimSuffix(line.From+">"+line.To+":"+string(line.On), ":"))
	}
	return strings.Join(lines, " ")
}

func TestRemovingHealsTheLine(t *testing.T) {
	for _, c := range []struct{ rule, before, removed, after string }{
		{"a step", "s>a a>b b>e", "a", "s>b b>e"},
		{"what only its reject line led to", "s>a a>e a>b:reject b>e2", "a", "s>e"},
		{"a line that would loop on itself", "s>a a>b b>e b>a:reject", "a", "s>b b>e"},
		{"a split with its branches", "s>p p>a p>b a>j b>j j>c c>e", "p", "s>c c>e"},
		{"a join with its branches", "s>p p>a p>b a>j b>j j>c c>e", "j", "s>c c>e"},
		{"a split that joins at a step", "s>x x>a x>b a>c b>c c>e", "x", "s>c c>e"},
		{"a split that never joins", "s>x x>a x>b a>e b>e2", "x", "s>a a>e"},
		{"a step that splits", "s>a a>b a>c b>e c>e", "a", "s>a a>b a>c b>e c>e"},
		{"a step that merges before a parallel join", "s>p p>x p>j x>a x>b a>c b>c c>j j>e", "c",
			"s>p p>x p>j x>a x>b a>c b>c c>j j>e"},
		{"one of two branches", "s>p p>a p>b a>j b>j j>e", "p-a", "s>b b>e"},
		{"one of three branches", "s>p p>a p>b p>c a>j b>j c>j j>e", "p-a", "s>p p>b p>c b>j c>j j>e"},
		{"a loop", "s>a a>b b>a b>e", "b-a", "s>a a>b b>e"},
	} {
		remove := design.Remove
		if strings.Contains(c.removed, "-") {
			remove = design.RemoveLine
		}
		after := must(remove(sketch(c.before), c.removed))
		if drawn(after) != c.after {
			t.Errorf("%s: %s, not %s", c.rule, drawn(after), c.after)
		}
		for _, node := range after.Nodes {
			if node.ID == c.removed && node.Type != model.Gateway || !strings.Contains(c.after, node.ID) {
				t.Errorf("%s: %s is still there", c.rule, node.ID)
			}
		}
	}
}

func TestWhatAWorkflowNeedsCannotBeRemoved(t *testing.T) {
	m := sketch("s>a a>e")
	_, start := design.Remove(m, "s")
	_, end := design.Remove(m, "e")
	_, line := design.RemoveLine(m, "s-a")
	for _, err := range []error{start, end, line} {
		if api.CodeOf(err) != api.InvalidRequest {
			t.Errorf("the answer is %v", err)
		}
	}
}

func TestALoopGetsAConditionAndLeavesTheOldWayAsTheDefault(t *testing.T) {
	m, id, err := design.Connect(sketch("s>a a>b b>e"), "b", "a", "")
	want := []model.Line{
		{ID: "b-a", From: "b", To: "a", Condition: design.Unset}, {ID: "b-e", From: "b", To: "e", Default: true},
	}
	if err != nil || id != "b-a" || fmt.Sprint(m.Lines[2:]) != fmt.Sprint(want) {
		t.Errorf("%s, %v: %+v", id, err, m.Lines)
	}
}

func randomEdit(random *rand.Rand, m *model.Model) (changed *model.Model, err error) {
	line, node := m.Lines[random.IntN(len(m.Lines))].ID, m.Nodes[random.IntN(len(m.Nodes))].ID
	switch random.IntN(10) {
	case 0, 1, 2:
		changed, _, err = design.Insert(m, line, approval())
	case 3, 4:
		changed, _, err = design.InsertBranches(m, line, []model.Gate{model.Xor, model.And, model.Or}[random.IntN(3)])
	case 5:
		changed, _, err = design.AddBranch(m, node)
	case 6:
		return design.TryEarlier(m, line)
	case 7:
		return design.RemoveLine(m, line)
	default:
		return design.Remove(m, node)
	}
	return changed, err
}

func TestAnyEditsLeaveASoundModelAndItsFileTrue(t *testing.T) {
	const heading, footing = "# Ours.\nid: w\nowner: hr # unknown\n", "# The end.\n"
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		source := heading + string(must(native.Write(sketch("s>e")))) + footing
		m := read(source)
		for step := range 30 {
			before := must(json.Marshal(m))
			changed, err := randomEdit(random, m)
			if !slices.Equal(before, must(json.Marshal(m))) {
				t.Fatalf("seed %d, step %d: the edit changed what it was given", seed, step)
			}
			if api.CodeOf(err) == api.InvalidRequest {
				continue
			}
			source = string(must(native.Rewrite([]byte(source), "yaml", must(changed, err))))
			m = read(source)
			if !strings.HasPrefix(source, heading) || !strings.HasSuffix(source, footing) || drawn(m) != drawn(changed) {
				t.Fatalf("seed %d, step %d: the file has become\n%s", seed, step, source)
			}
			for _, problem := range graph.Validate(graph.Compile(m), model.Places{}) {
				t.Fatalf("seed %d, step %d: %s\n%s\n%s", seed, step, problem.Message, before, source)
			}
		}
	}
}
