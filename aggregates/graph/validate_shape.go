package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// checkBody checks what was written for a model or a scope, including what Compile left out.
func (v *validator) checkBody(
	owner subject, body *Body, nodes []model.Node, lines []model.Line, parent *Node, lineIDs map[string]bool,
) {
	if body.Start == nil {
		owner.misshape("no_start", `it has no start; add a node of type "start"`)
	}
	for i := range lines {
		v.checkLine(&lines[i], parent, lineIDs)
	}
	for i := range nodes {
		s, n := v.atNode(&nodes[i]), v.g.nodes[nodes[i].ID]
		switch {
		case n.written != &nodes[i]:
			s.misshape("duplicate_node", "another node has this id; ids are unique in the whole model, so rename one")
		case n.Type == model.Start && n != body.Start:
			s.misshape("many_starts", "%.130q is the start already; keep one, and use a trigger's \"node\" for other ways in",
				body.Start.ID)
		case n.Body != nil:
			v.checkBody(s, n.Body, n.written.Nodes, n.written.Lines, n, lineIDs)
		}
	}
}

func (v *validator) checkLine(line *model.Line, parent *Node, ids map[string]bool) {
	s, id := v.atLine(line), LineID(line)
	if ids[id] {
		s.fail("duplicate_line", `another line has this id; give each its own "id"`)
	}
	ids[id] = true
	if id != line.From+"-"+line.To {
		s.id("the id", id)
	}
	for _, end := range [...]struct{ key, id string }{{"from", line.From}, {"to", line.To}} {
		if n := v.g.nodes[end.id]; n == nil {
			s.misshape("unknown_node", "%s is %.130q, but there is no such node; correct it, or add the node", end.key, end.id)
		} else if n.Parent != parent {
			s.misshape("unknown_node",
				"%s is %.130q, which is in another scope; "+
					"a line joins nodes of the scope that lists it, so lead it to or from the scope itself",
				end.key, end.id)
		} else if end.key == "to" && n.Watches() {
			s.misshape("bad_line", "it leads to %.130q, which is attached or listening and so has no way in; remove the line",
				end.id)
		}
	}
	visitor(s.expression).optional("condition", line.Condition)
}

// checkSplit checks a node's outgoing lines, taken together.
func (v *validator) checkSplit(n *Node) {
	if n.Type == model.End {
		for _, line := range n.Out {
			v.atLine(line.Line).warn("unused_line", "it leaves an end, so it is never taken; remove it")
		}
		return
	}
	if !n.goesOn() && n.Type != model.Unsupported && (len(n.Out) == 0 || n.Type != model.Scope && n.Type != model.Call) {
		v.atNode(n.written).warn("dead_end",
			"no line leads on from its normal outcome, so its token ends here; add a line, to an end if that is meant")
	}
	always, fallback := map[model.Outcome]*Line{}, map[model.Outcome]*Line{}
	for _, line := range n.Out {
		s := v.atLine(line.Line)
		if !n.canGive(line.On) {
			s.warn("unused_line",
				"%.130q never has the outcome %.60q, so the line is never taken; correct \"on\", or remove the line", n.ID,
				line.On)
		}
		switch {
		case n.Split == model.And || n.Split == model.Race:
			if line.Condition != "" || line.Default {
				s.warn("ignored_condition",
					`an %q split takes every line, whatever its condition; remove that, or use an "or" split`, n.Split)
			}
			if t := line.To.Type; n.Split == model.Race && !line.To.Waits() && t != model.Unsupported {
				s.misshape("bad_line",
					"a race leads only to timers and messages, and %.130q is neither; put one before it, or change the split",
					line.To.ID)
			}
		case line.Default:
			if line.Condition != "" {
				s.warn("ignored_condition",
					"a default line is taken when no other holds, whatever its condition; remove one of the two keys")
			}
			if first := fallback[line.On]; first != nil && n.Split != model.Or {
				s.warn("unused_line", "%.260q is the default already; keep one", first.ID)
			}
			fallback[line.On] = line
		case n.Split != model.Or && n.Type != model.Task && always[line.On] != nil:
			s.warn("unused_line", "%.260q comes first and always holds, so this line is never taken; "+
				`give that one a condition, or %.130q an "and" split`, always[line.On].ID, n.ID)
		case line.Condition == "":
			always[line.On] = line
		}
	}
}

func (v *validator) checkWatcher(s subject, n *Node) {
	switch {
	case !n.canWatch():
	case n.written.AttachedTo != "" && n.Listens:
		s.misshape("bad_value", `keep only one of "attachedTo" or "listens"`)
	case n.written.AttachedTo != "" && n.Host == nil:
		s.misshape("unknown_node", "attachedTo is %.130q, but no other node of this scope has that id; name one that does",
			n.written.AttachedTo)
	case n.Type == model.Unsupported:
	case n.Watches():
		if n.Type == model.Error && !n.Interrupts() {
			s.warn("unused_key", `an error always cancels what threw it; remove "interrupting"`)
		}
		if n.Host != nil && !slices.Contains(nodeTypes[n.Host.Type].setsOff, n.Type) {
			s.warn("unused_node",
				"it is attached to %.130q, a %s node, which never sets it off; attach it elsewhere, or remove it", n.Host.ID,
				n.Host.Type)
		}
	case n.Type == model.Error || n.Type == model.Escalation:
		s.misshape("missing_key", `it catches nothing; add "attachedTo" with the node to watch, or "listens": true`)
	case n.written.Interrupting != nil:
		s.warn("unused_key", `"interrupting" has no effect without "attachedTo" or "listens"; remove it`)
	}
}

// checkReach reports each node that nothing leads to. It keeps quiet about
// what follows from a fault that is reported already.
func (v *validator) checkReach() {
	w := forward{seen: v.g.newSet()}
	w.visit(v.g.entries()...)
	w.visit(v.g.Top.Listeners...)
	for _, n := range v.g.Nodes {
		w.visit(n.Body.roots()...)
		lostHost := n.canWatch() && n.written.AttachedTo != "" && n.Host == nil
		if n.Type == model.Unsupported || n.Type == model.Start || lostHost {
			w.visit(n)
		}
	}
	for _, n := range v.g.Nodes {
		if !w.seen.Has(n) && v.g.BodyAround(n).Start != nil {
			v.atNode(n.written).misshape("unreachable_node", "no path leads to it from the start; "+
				"add a line to it, or remove it")
		}
	}
}
