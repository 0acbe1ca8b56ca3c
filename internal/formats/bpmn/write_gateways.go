package bpmn

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// withGateways gives a model as BPMN draws it: only gateways join and split, and each in one way.
func (w *writer) withGateways(m *model.Model) *model.Model {
	names := foreign.NewDraft()
	for node := range m.AllNodes() {
		names.Reserve(node.ID)
	}
	w.helpers = map[string]string{}
	drawn := *m
	drawn.Nodes, drawn.Lines = w.addGateways(m.Nodes, m.Lines, names)
	return &drawn
}

func (w *writer) addGateways(own []model.Node, lines []model.Line, names *foreign.Draft) ([]model.Node, []model.Line) {
	lines = slices.Clone(lines)
	in, out := map[string][]int{}, map[string][]int{}
	for i, line := range lines {
		lines[i].ID = graph.LineID(&line)
		in[line.To], out[line.From] = append(in[line.To], i), append(out[line.From], i)
	}
	var nodes []model.Node
	for _, node := range own {
		node.Nodes, node.Lines = w.addGateways(node.Nodes, node.Lines, names)
		isGateway, splits := node.Type == model.Gateway, len(out[node.ID]) > 1
		join, split := cmp.Or(node.Join, model.Xor), cmp.Or(node.Split, model.Xor)
		if len(in[node.ID]) > 1 && (isGateway && splits && join != split || !isGateway && join != model.Xor) {
			helper := model.Node{ID: names.NewID(node.ID + "_join"), Type: model.Gateway, Join: node.Join}
			for _, i := range in[node.ID] {
				lines[i].To = helper.ID
			}
			lines = append(lines, model.Line{ID: helper.ID + "_link", From: helper.ID, To: node.ID})
			nodes, w.helpers[helper.ID] = append(nodes, helper), node.ID
		}
		nodes = append(nodes, node)
		if !isGateway && splits {
			helper := model.Node{ID: names.NewID(node.ID + "_split"), Type: model.Gateway, Split: node.Split}
			for _, i := range out[node.ID] {
				lines[i].From = helper.ID
			}
			lines = append(lines, model.Line{ID: helper.ID + "_link", From: node.ID, To: helper.ID})
			nodes, w.helpers[helper.ID] = append(nodes, helper), node.ID
		}
	}
	return nodes, lines
}

// withoutGateways undoes addGateways, for each gateway that still stands alone beside its node.
func withoutGateways(nodes []model.Node, lines []model.Line, helpers map[string]string) ([]model.Node, []model.Line) {
	in, out := map[string][]int{}, map[string][]int{}
	for i, line := range lines {
		in[line.To], out[line.From] = append(in[line.To], i), append(out[line.From], i)
	}
	isOnlyWay := func(from, to string) bool { return len(out[from]) == 1 && slices.Equal(out[from], in[to]) }
	folded, links := map[string]string{}, map[int]bool{}
	for _, node := range nodes {
		switch of := helpers[node.ID]; {
		case of == "":
		case isOnlyWay(of, node.ID):
			folded[node.ID], links[out[of][0]] = of, true
		case isOnlyWay(node.ID, of):
			folded[node.ID], links[in[of][0]] = of, true
		}
	}
	kept := []model.Line{}
	for i, line := range lines {
		if !links[i] {
			line.From, line.To = cmp.Or(folded[line.From], line.From), cmp.Or(folded[line.To], line.To)
			kept = append(kept, line)
		}
	}
	return slices.DeleteFunc(nodes, func(node model.Node) bool { return folded[node.ID] != "" }), kept
}
