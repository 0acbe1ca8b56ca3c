package elsa

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// vertex is an activity of a flowchart. It is converted once a token is known to reach it.
type vertex struct {
	activity
	out []*connection
	// joined is the node that forward connections lead to.
	joined            *model.Node
	forward, backward int
	// open is set while what follows it is being explored.
	open bool
}

type connection struct {
	port     string
	to       *vertex
	line     int
	backward bool
}

// entry is the node that the connection leads to. A backward one bypasses the join.
func (c *connection) entry() *model.Node {
	if c.backward {
		return c.to.Node
	}
	return c.to.joined
}

func (b *body) flowchart(from *model.Node, chart *value) {
	vertices, byID := b.readChart(chart)
	if len(vertices) == 0 {
		b.sequence(from)
		return
	}
	start := startOf(vertices, byID[chart.get("start").text()])
	start.entered = true
	start.forward++
	b.explore(start)
	for _, v := range vertices {
		if v.Node == nil && canStart(v.json) && !inert(kindOf(v.json)) {
			b.explore(v)
		}
	}
	for _, v := range vertices {
		if v.Node == nil {
			b.dropUnreached(v.json)
		} else {
			b.join(v)
		}
	}
	b.Link(from, start.joined)
	for _, v := range vertices {
		if v.Node != nil {
			b.leave(&v.activity, v.out)
		}
	}
}

// inert reports whether an activity is known never to set off the workflow by itself.
func inert(kind string) bool {
	return converterOf(kind) != nil && !slices.Contains([]string{"Timer", "Cron", "StartAt", "Event"}, kind)
}

func (b *body) readChart(chart *value) ([]*vertex, map[string]*vertex) {
	var vertices []*vertex
	byID := map[string]*vertex{}
	for _, v := range chart.get("activities").items() {
		next, id := &vertex{activity: activity{json: v, inFlowchart: true}}, v.get("id").text()
		if byID[id] != nil {
			b.Problems = append(b.Problems, model.Problem{
				Severity: model.SeverityError, Code: "duplicate_node", Node: id, Line: v.line,
				Message: fmt.Sprintf("two activities of a flowchart have the id %.60q; give each its own", id),
			})
		} else if id != "" {
			byID[id] = next
		}
		vertices = append(vertices, next)
	}
	for _, c := range chart.get("connections").items() {
		source, target := c.get("source"), c.get("target")
		from, to := byID[cmp.Or(source.get("activity"), source).text()], byID[cmp.Or(target.get("activity"), target).text()]
		if from == nil || to == nil {
			b.Warn(foreign.Dropped, "", c.line,
				"the connection is dropped, as it is in Elsa, since an end of it is not in the flowchart")
			continue
		}
		to.entered = true
		from.out = append(from.out,
			&connection{port: cmp.Or(source.get("port").text(), c.get("sourcePort").text(), done), to: to, line: c.line})
	}
	return vertices, byID
}

func startOf(vertices []*vertex, named *vertex) *vertex {
	for _, fits := range []func(*vertex) bool{
		func(v *vertex) bool { return kindOf(v.json) == "Start" },
		func(v *vertex) bool { return canStart(v.json) },
		func(v *vertex) bool { return v == named },
		func(v *vertex) bool { return !v.entered },
	} {
		if at := slices.IndexFunc(vertices, fits); at >= 0 {
			return vertices[at]
		}
	}
	return vertices[0]
}

// explore converts what can be reached from an activity, depth first, which shows the backward connections.
func (b *body) explore(v *vertex) {
	b.convert(&v.activity)
	v.out = slices.DeleteFunc(v.out, func(c *connection) bool {
		if !v.gives(c.port) {
			b.Warn(foreign.Dropped, v.ID, c.line,
				"the connection is dropped, since the activity never gives the outcome %.60q", c.port)
		}
		return !v.gives(c.port)
	})
	v.open = true
	for _, c := range v.out {
		c.backward = c.to.open
		if c.backward {
			c.to.backward++
			continue
		}
		c.to.forward++
		if c.to.Node == nil {
			b.explore(c.to)
		}
	}
	v.open = false
}

var joins = map[string]model.Gate{
	"WaitAny": model.First, "WaitAll": model.And, "WaitAllActive": model.Or,
	"Race": model.First, "Converge": model.And, "Cascade": model.Xor,
}

func (b *body) join(v *vertex) {
	v.joined = v.Node
	if v.forward < 2 {
		return
	}
	mergeMode := v.json.get("customProperties").get("mergeMode").text()
	gate := cmp.Or(joins[cmp.Or(v.joinMode, mergeMode)], model.Or)
	if v.joinMode == "" && gate != model.Or {
		b.Warn(foreign.Assumed, v.ID, v.json.line,
			"the mergeMode %.40q counts here, as in Elsa's token mode; if that was off, remove it", mergeMode)
	}
	if v.backward > 0 {
		v.joined = b.Helper(v.ID, "join", model.Node{Type: model.Gateway})
		b.Link(v.joined, v.Node)
	}
	v.joined.Join = gate
}

func (b *body) flowJoin(a *activity) {
	a.Type, a.joinMode = model.Gateway, b.choice(a, "mode", "WaitAny", "WaitAll", "WaitAllActive")
}
