package graph

import (
	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// Compile links a model, which must not change afterwards. It takes any model:
// what cannot be linked is left out, and [Validate] reports it.
func Compile(m *model.Model) *Graph {
	g := &Graph{Model: m, nodes: map[string]*Node{}, lines: map[string]*Line{}, programs: map[model.Expression]compiled{}}
	g.Top = g.addBody(m.Nodes, nil)
	g.addLines(m.Lines, nil)
	visitor(g.compile).rules("starters", m.Starters)
	for _, n := range g.Nodes {
		if n.Body != nil {
			g.addLines(n.written.Lines, n)
		}
		g.attach(n)
		g.hasConditions = g.hasConditions || n.Type == model.Condition
		g.linkChoices(n)
		visitor(g.compile).each(n.Each)
		if n.Spec != nil {
			n.Spec.expressions(g.compile)
		}
	}
	g.markLoops()
	g.markCycles()
	g.findUndo()
	g.inputBytes = jsonBytes(m.Inputs)
	visitor(g.compile).optional("title", m.Title)
	g.compileForms()
	g.listFields()
	g.findAudiences()
	return g
}

// compileWork is what compiling a byte of an expression costs.
const compileWork = 8

// Eval is [expression.Program.EvalWithin]. An expression that does not stand in the model pays for being compiled.
func (g *Graph) Eval(source model.Expression, scope expression.Scope, limit int) (value any, work int, err error) {
	c, known := g.programs[source]
	if !known {
		c.program, c.err = expression.Compile(source)
		work = compileWork * len(source)
	}
	if c.err != nil {
		return nil, work, c.err
	}
	value, taken, err := c.program.EvalWithin(scope, limit)
	// Finding the program reads its text.
	return value, work + taken + len(source)/1024, err
}

// LineID is a line's own id, or its default.
func LineID(line *model.Line) string {
	if line.ID != "" {
		return line.ID
	}
	return line.From + "-" + line.To
}

func (g *Graph) addBody(nodes []model.Node, parent *Node) *Body {
	body := &Body{Nodes: make([]*Node, 0, len(nodes))}
	for i := range nodes {
		if g.nodes[nodes[i].ID] != nil {
			continue
		}
		n := newNode(&nodes[i], len(g.Nodes), parent)
		g.nodes[n.ID] = n
		g.Nodes = append(g.Nodes, n)
		body.Nodes = append(body.Nodes, n)
		if n.Type == model.Start && body.Start == nil {
			body.Start = n
		}
		if n.Listens && n.written.AttachedTo == "" && n.canWatch() {
			body.Listeners = append(body.Listeners, n)
		}
		if n.Type == model.Scope {
			n.Body = g.addBody(n.written.Nodes, n)
		}
	}
	return body
}

func (g *Graph) addLines(lines []model.Line, parent *Node) {
	for i := range lines {
		source := &lines[i]
		if source.Condition != "" {
			g.compile("condition", source.Condition)
		}
		from, to := g.nodes[source.From], g.nodes[source.To]
		if from == nil || to == nil || from.Parent != parent || to.Parent != parent {
			continue
		}
		line := &Line{Line: source, ID: LineID(source), From: from, To: to, On: normal(source.On)}
		from.Out = append(from.Out, line)
		to.In = append(to.In, line)
		if g.lines[line.ID] == nil {
			g.lines[line.ID] = line
		}
	}
}

// normal spells the normal outcome as empty.
func normal(outcome model.Outcome) model.Outcome {
	if outcome == model.Approve {
		return ""
	}
	return outcome
}

func (g *Graph) attach(n *Node) {
	if n.written.AttachedTo == "" || !n.canWatch() {
		return
	}
	if host := g.nodes[n.written.AttachedTo]; host != nil && host != n && host.Parent == n.Parent {
		n.Host = host
		host.Attached = append(host.Attached, n)
	}
}

func (g *Graph) linkChoices(n *Node) {
	task := n.Task()
	if task == nil {
		return
	}
	for _, id := range task.choosers() {
		if at := g.nodes[id]; at != nil {
			at.Chooses = append(at.Chooses, n)
		}
	}
}

func (g *Graph) compile(_ string, source model.Expression) {
	if _, done := g.programs[source]; !done {
		program, err := expression.Compile(source)
		g.programs[source] = compiled{program, err}
	}
}

// program gives an expression compiled. One that stands in the model already is.
func (g *Graph) program(source model.Expression) (*expression.Program, error) {
	if known, ok := g.programs[source]; ok {
		return known.program, known.err
	}
	return expression.Compile(source)
}

// entries gives the nodes at which an instance can begin: the start, then those of triggers.
func (g *Graph) entries() []*Node {
	var nodes []*Node
	seen := g.newSet()
	if g.Top.Start != nil && seen.add(g.Top.Start) {
		nodes = append(nodes, g.Top.Start)
	}
	for _, trigger := range g.Model.Triggers {
		if n := g.nodes[trigger.Node]; trigger.Node != "" && n != nil && n.Parent == nil && seen.add(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
