package design

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// ways gives, for each node, those that can follow it.
type ways map[string][]string

func (b body) normalWays() ways {
	next := ways{}
	for _, line := range b.linesWhere(isNormal) {
		next[line.From] = append(next[line.From], line.To)
	}
	return next
}

// walk gives the nodes that can be reached without passing one, nearest first.
func (w ways) walk(from []string, avoiding string) (reached []string) {
	seen := map[string]bool{avoiding: true}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !seen[id] {
			seen[id] = true
			reached, queue = append(reached, id), append(queue, w[id]...)
		}
	}
	return reached
}

// reachable are the nodes that a request can come to, by any outcome, trigger or event.
func (b body) reachable() []string {
	next, entrances := ways{}, []string{}
	for _, line := range *b.lines {
		next[line.From] = append(next[line.From], line.To)
	}
	for _, node := range *b.nodes {
		next[node.AttachedTo] = append(next[node.AttachedTo], node.ID)
		if node.Type == model.Start || node.Listens {
			entrances = append(entrances, node.ID)
		}
	}
	for _, trigger := range b.model.Triggers {
		entrances = append(entrances, trigger.Node)
	}
	return next.walk(entrances, "")
}

// joinOf is the nearest node that every branch of a split comes to, or empty.
func (b body) joinOf(split string) string {
	next := b.normalWays()
	if len(next[split]) < 2 {
		return ""
	}
	isLast := func(id string) bool { return len(next[id]) == 0 }
	for _, candidate := range next.walk(next[split], split) {
		if !slices.ContainsFunc(next.walk([]string{split}, candidate), isLast) {
			return candidate
		}
	}
	return ""
}

// splitOf is the outermost gateway whose branches a gateway joins, or empty.
func (b body) splitOf(join string) string {
	for _, id := range b.reachable() {
		if node := b.node(id); node != nil && node.Type == model.Gateway && b.joinOf(id) == join {
			return id
		}
	}
	return ""
}
