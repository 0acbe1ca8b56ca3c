package diagram

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

func TestUsersTextStaysTextAndMarksAreClasses(t *testing.T) {
	const hostile = `"><script>&` + "\x00"
	m := &model.Model{
		Name: hostile, Nodes: []model.Node{{ID: hostile, Name: hostile, Type: hostile}, {ID: "b", Type: model.Task}},
		Lines: []model.Line{{ID: "l", From: hostile, To: "b", Name: hostile}},
	}
	svg := string(SVG(m,
		Marks{Active: []string{"b"}, Lines: []string{"l"}, Problems: []model.Problem{{Node: hostile, Message: hostile}}}))
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Contains(svg, "<script") ||
		strings.Contains(svg, "style") {
		t.Fatal(err, svg)
	}
	for _, want := range []string{
		`class="node type-task active" data-node="b"`, `class="line taken" data-line="l"`, `"node type-unknown warning"`,
	} {
		if !strings.Contains(svg, want) {
			t.Errorf("no %s in %s", want, svg)
		}
	}
}

func TestTheAuthorsLayoutIsKeptWithoutHelperNodes(t *testing.T) {
	svg := string(SVG(&model.Model{Nodes: []model.Node{
		{ID: "a", Type: model.Task, Bounds: &box{X: 300, Y: 70, Width: 100, Height: 80}}, {ID: "a:helper", Type: model.Set},
	}}, Marks{}))
	if !strings.Contains(svg, `x="300.0" y="70.0" width="100.0"`) || strings.Contains(svg, "helper") {
		t.Fatal(svg)
	}
}

func TestNoNodeCoversAnotherOrALine(t *testing.T) {
	overlap := func(a, b box) bool {
		return a.X+1 < b.X+b.Width && b.X+1 < a.X+a.Width && a.Y+1 < b.Y+b.Height && b.Y+1 < a.Y+a.Height
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		m, count := &model.Model{}, 2+random.IntN(20)
		for i := range count {
			m.Nodes = append(m.Nodes,
				model.Node{ID: fmt.Sprint(i), Type: []model.NodeType{model.Task, model.Gateway, model.Timer}[random.IntN(3)]})
			for range random.IntN(3) {
				m.Lines = append(m.Lines, model.Line{From: fmt.Sprint(i), To: fmt.Sprint(random.IntN(count))})
			}
		}
		p := layOut(graph.Compile(m), Reader{}, 0)
		for i, b := range p.boxes {
			if slices.ContainsFunc(p.boxes[:i], func(other box) bool { return overlap(b, other) }) {
				t.Fatalf("node %d covers another in %+v", i, m.Lines)
			}
			for _, r := range p.routes {
				for j, to := range r.points[1:] {
					from := r.points[j]
					x, y := min(from.X, to.X), min(from.Y, to.Y)
					if overlap(b, box{X: x, Y: y, Width: max(from.X, to.X) - x, Height: max(from.Y, to.Y) - y}) {
						t.Fatalf("line %s crosses node %d in %+v", r.line.ID, i, m.Lines)
					}
				}
			}
		}
	}
}

func TestLabelsWrapBetweenWordsOrCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"Confirm the order": "Confirm|the order", "主管审批以及一个非常长的名称": "主管审批以及|一个非常长…",
	} {
		if got := strings.Join(wrap(text, 60, 10, 2), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBoxesAreWordedForTheirReader(t *testing.T) {
	m := &model.Model{Nodes: []model.Node{
		{ID: "n1", Name: "A", Type: model.Task, Candidate: model.Rules{{Expression: "manager( starter )"}}},
		{ID: "n2", Name: "B", Type: model.Task, Mode: model.All, Candidate: model.Rules{{UserIDs: []string{"mia"}}}},
		{ID: "n3", Type: model.Timer, After: "2880m"},
	}}
	for language, want := range map[translate.Language][]string{
		translate.English: {"Starter&#39;s manager", "All: MIA", "2 days", "Skipped"},
		translate.Chinese: {"申请人的主管", "会签：MIA", "2 天", "已跳过"},
	} {
		svg := Reader{Language: language, User: strings.ToUpper}.SVG(m, Marks{Skipped: []string{"n1"}})
		words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(svg), " ")
		if slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(words, text) }) ||
			regexp.MustCompile(`n\d|task|starter\)|2880`).MatchString(words) {
			t.Errorf("got %s, want %q", words, want)
		}
	}
}
