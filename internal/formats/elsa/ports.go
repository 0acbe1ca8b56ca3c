package elsa

import (
	"cmp"

	"github.com/flowledger/flowledger/model"
)

// done is the normal port.
const done = "Done"

func (b *body) flowDecision(a *activity) {
	b.decide(a, model.Xor, port{name: "True", condition: b.condition(a, a.json.get("condition")).Expression()},
		port{name: "False", otherwise: true})
}

func (b *body) flowSwitch(a *activity) {
	var ports []port
	for _, option := range a.json.get("cases").items() {
		ports = append(ports, port{name: option.get("label").text(), condition: b.caseCondition(a, option)})
	}
	b.decide(a, b.switchMode(a), append(ports, port{name: "Default", otherwise: true})...)
}

func (b *body) flowFork(a *activity) {
	var ports []port
	for _, name := range b.list(a, "branches") {
		ports = append(ports, port{name: name})
	}
	a.anyPort = a.err != nil
	b.decide(a, model.And, ports...)
}

func (b *body) decide(a *activity, split model.Gate, ports ...port) {
	a.Type = model.Gateway
	if a.inFlowchart {
		a.Split, a.ports, a.portNames = split, ports, map[string]bool{}
		for _, p := range ports {
			a.portNames[p.name] = true
		}
	}
}

func (b *body) switchMode(a *activity) model.Gate {
	if b.choice(a, "mode", "MatchFirst", "MatchAny") == "MatchAny" {
		return model.Or
	}
	return model.Xor
}

func (b *body) caseCondition(a *activity, option *value) model.Expression {
	condition := option.get("condition")
	return holds(b.expression(a, "cases", cmp.Or(condition.get("expression"), condition), model.TypeBoolean)).Expression()
}

// gives reports whether a token can leave by the port.
func (a *activity) gives(name string) bool {
	switch {
	case a.exit == nil:
		return false
	case a.ports == nil:
		return a.anyPort || name == done
	}
	return a.portNames[name]
}

// leave adds the lines from an activity to the nodes that its ports are connected to.
func (b *body) leave(a *activity, connections []*connection) {
	if a.exit == nil {
		return
	}
	if a.ports == nil || a.Split == model.And {
		if len(connections) == 0 {
			b.sequence(a.exit)
		} else if len(connections) > 1 {
			a.exit.Split = model.And
		}
		for _, c := range connections {
			line := model.Line{From: a.exit.ID, To: c.entry().ID}
			if c.port != done {
				line.Name = c.port
			}
			if a.anyPort {
				line.On = outcome(c.port)
			}
			b.Connect(line, c.line)
		}
		return
	}
	byPort := map[string][]*connection{}
	for _, c := range connections {
		byPort[c.port] = append(byPort[c.port], c)
	}
	targets := map[string]*model.Node{}
	for _, p := range a.ports {
		if targets[p.name] == nil {
			targets[p.name] = b.fanOut(a, p.name, byPort[p.name])
		}
		b.Connect(
			model.Line{From: a.exit.ID, To: targets[p.name].ID, Name: p.name, Condition: p.condition, Default: p.otherwise}, 0)
	}
}

// fanOut gives the one node that a chosen port leads to, since all its connections are taken, and it may have none.
func (b *body) fanOut(a *activity, port string, connections []*connection) *model.Node {
	switch len(connections) {
	case 0:
		return b.Helper(a.ID, "end", model.Node{Type: model.End})
	case 1:
		return connections[0].entry()
	}
	fork := b.Helper(a.ID, "fork", model.Node{Name: port, Type: model.Gateway, Split: model.And})
	for _, c := range connections {
		b.Connect(model.Line{From: fork.ID, To: c.entry().ID}, c.line)
	}
	return fork
}
