package design

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Insert puts a step on a line. Its id, which it gives, is the node's own or else its type, with a number if need be.
func Insert(m *model.Model, lineID string, node model.Node) (changed *model.Model, id string, err error) {
	changed, err = reshape(m, func(m *model.Model) error {
		id, _, err = insert(m, lineID, node)
		return err
	})
	return changed, id, err
}

// insert also gives the id of the line that leads on from the new node.
func insert(m *model.Model, lineID string, node model.Node) (id, onward string, err error) {
	b, err := bodyWithLine(m, lineID)
	if err != nil {
		return "", "", err
	}
	line, at := b.line(lineID), b.lineIndex(lineID)
	from, next := b.node(line.From), line.To
	if from != nil && from.Split == model.Race && isNormal(line) {
		return "", "", api.InvalidRequest.Errorf(
			"nothing can stand between a race and what it waits for; add the step after that",
		)
	}
	node.ID = unusedStepID(m, cmp.Or(node.ID, string(node.Type)))
	b.lead(line, line.From, node.ID)
	*b.nodes = slices.Insert(*b.nodes, b.placeBetween(line.From, next), node)
	return node.ID, b.addLine(at+1, model.Line{From: node.ID, To: next}), nil
}

// placeBetween keeps a file's steps in the order in which they run.
func (b body) placeBetween(from, to string) int {
	if b.nodeIndex(to) > b.nodeIndex(from) {
		return b.nodeIndex(to)
	}
	return b.nodeIndex(from) + 1
}

// InsertBranches puts two empty branches on a line, with the join that fits their split, and gives the split's id.
// With [model.And] they run in parallel. Otherwise the first has a condition, and the second is the default.
func InsertBranches(m *model.Model, lineID string, gate model.Gate) (changed *model.Model, id string, err error) {
	split, join := model.Node{ID: "branch", Type: model.Gateway}, model.Node{ID: "join", Type: model.Gateway}
	if gate != model.Xor {
		split.Split, join.Join = gate, gate
	}
	changed, err = reshape(m, func(m *model.Model) error {
		var onward string
		id, onward, err = insert(m, lineID, split)
		if err != nil {
			return err
		}
		if _, _, err := insert(m, onward, join); err != nil {
			return err
		}
		b, _ := bodyWithStep(m, id) // It has just been added.
		b.onward(id)[0].Default = gate != model.And
		b.addBranch(id, b.onward(id)[0].To)
		return nil
	})
	return changed, id, err
}

// AddBranch gives a split one more empty branch, and gives its line's id.
func AddBranch(m *model.Model, splitID string) (changed *model.Model, lineID string, err error) {
	changed, err = reshape(m, func(m *model.Model) error {
		b, err := bodyWithStep(m, splitID)
		if err != nil {
			return err
		}
		join := b.joinOf(splitID)
		if join == "" {
			return api.InvalidRequest.Errorf("these branches do not meet again; draw a line to where the new one should lead")
		}
		lineID = b.addBranch(splitID, join)
		return nil
	})
	return changed, lineID, err
}

// addBranch adds a line for the normal outcome: before the default, and otherwise after the others.
func (b body) addBranch(from, to string) (id string) {
	line, at := model.Line{From: from, To: to}, len(*b.lines)
	others := b.onward(from)
	isConditional := len(others) > 0 && b.node(from).Split != model.And && b.node(from).Split != model.Race
	if isConditional {
		line.Condition = Unset
	}
	// Left without a condition, the only line would go on holding beside the new one.
	if isConditional && len(others) == 1 && others[0].Condition == "" {
		others[0].Default = true
	}
	for i := range *b.lines {
		if other := &(*b.lines)[i]; slices.Contains(others, other) {
			at = i + 1
			if other.Default {
				return b.addLine(i, line)
			}
		}
	}
	return b.addLine(at, line)
}

// Connect adds a line for an outcome, and gives its id. A second one for the normal outcome gets a condition.
func Connect(m *model.Model, from, to string, on model.Outcome) (changed *model.Model, lineID string, err error) {
	changed, err = reshape(m, func(m *model.Model) error {
		b, err := bodyWithStep(m, from)
		switch {
		case err != nil:
			return err
		case b.node(to) == nil:
			return api.InvalidRequest.Errorf("a line cannot lead into or out of a group of steps; lead it to the group itself")
		case b.node(from).Type == model.End:
			return api.InvalidRequest.Errorf("nothing follows an end; begin the line at the step before it")
		case on == "" || on == model.Approve:
			lineID = b.addBranch(from, to)
		default:
			lineID = b.addLine(len(*b.lines), model.Line{From: from, To: to, On: on})
		}
		return nil
	})
	return changed, lineID, err
}

// Redirect leads a line to another step. Steps that it cuts off stay, and validation names them.
func Redirect(m *model.Model, lineID, to string) (changed *model.Model, newID string, err error) {
	changed, err = reshape(m, func(m *model.Model) error {
		b, err := bodyWithLine(m, lineID)
		if err != nil {
			return err
		}
		if b.node(to) == nil {
			return api.InvalidRequest.Errorf("a line cannot lead into or out of a group of steps; lead it to the group itself")
		}
		line := b.line(lineID)
		if line.To != to {
			b.lead(line, line.From, to)
		}
		newID = line.ID
		return nil
	})
	return changed, newID, err
}

// TryEarlier puts a branch before the one that is tried before it. The first stays first.
func TryEarlier(m *model.Model, lineID string) (*model.Model, error) {
	return reshape(m, func(m *model.Model) error {
		b, err := bodyWithLine(m, lineID)
		if err != nil {
			return err
		}
		line := b.line(lineID)
		siblings := b.linesWhere(func(other *model.Line) bool { return other.From == line.From && other.On == line.On })
		if i := slices.Index(siblings, line); i > 0 {
			*line, *siblings[i-1] = *siblings[i-1], *line
		}
		return nil
	})
}
