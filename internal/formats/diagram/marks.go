package diagram

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// look is how a node or line is marked.
type look struct {
	classes []string
	// notes are the messages of its problems.
	notes []string
}

// palette is in order of precedence.
var palette = []struct{ class, stroke, fill string }{
	{"faulted", "#d13438", "#fdf0f0"},
	{"error", "#d13438", "#fdf0f0"},
	{"active", "#4f5bd5", "#eef0fd"},
	{"rejected", "#d13438", "#fdf0f0"},
	{"returned", "#c2700a", "#fef7ea"},
	{"skipped", "#7b818d", "#f1f2f5"},
	{"stopped", "#7b818d", "#f1f2f5"},
	{"trace", "#c2700a", "#fef7ea"},
	{"warning", "#c2700a", "#fff"},
	{"heat3", "#d9600f", "#efbc9a"},
	{"heat2", "#d9600f", "#f6d9c5"},
	{"heat1", "#d9600f", "#fbefe7"},
	{"visited", "#2b8a5e", "#f0f9f4"},
	{"taken", "#2b8a5e", "#fff"},
}

func (l look) colours() (stroke, fill string, width float64) {
	for _, p := range palette {
		if slices.Contains(l.classes, p.class) {
			return p.stroke, p.fill, 1.75
		}
	}
	return "#a3a9b5", "#fff", 1.25
}

type looks map[string]look

func (all looks) add(class string, ids ...string) {
	for _, id := range ids {
		if l := all[id]; !slices.Contains(l.classes, class) {
			l.classes = append(l.classes, class)
			all[id] = l
		}
	}
}

type markIndex struct {
	nodes, lines looks
	// steps holds each pair of nodes that follow each other in a trace.
	steps   map[[2]string]bool
	waiting map[string]int
	asked   map[string]string
}

func indexMarks(marks Marks) markIndex {
	index := markIndex{looks{}, looks{}, map[[2]string]bool{}, marks.Waiting, marks.Asked}
	index.addHeat(marks.Waiting)
	index.nodes.add("visited", marks.Visited...)
	index.nodes.add("rejected", marks.Rejected...)
	index.nodes.add("returned", marks.Returned...)
	index.nodes.add("skipped", marks.Skipped...)
	index.nodes.add("stopped", marks.Stopped...)
	index.nodes.add("active", marks.Active...)
	index.nodes.add("faulted", marks.Faulted...)
	index.nodes.add("trace", marks.Trace...)
	index.lines.add("taken", marks.Lines...)
	for i := 1; i < len(marks.Trace); i++ {
		index.steps[[2]string{marks.Trace[i-1], marks.Trace[i]}] = true
	}
	for _, problem := range marks.Problems {
		all, id, class := index.nodes, problem.Node, "warning"
		if problem.LineID != "" {
			all, id = index.lines, problem.LineID
		}
		if problem.Severity == model.SeverityError {
			class = "error"
		}
		all.add(class, id)
		all[id] = look{all[id].classes, append(all[id].notes, problem.Message)}
	}
	return index
}

func (m markIndex) line(line *graph.Line) look {
	if m.steps[[2]string{line.From.ID, line.To.ID}] {
		m.lines.add("trace", line.ID)
	}
	if line.On == model.Reject && slices.Contains(m.lines[line.ID].classes, "taken") {
		m.lines.add("rejected", line.ID)
	}
	return m.lines[line.ID]
}
