package letters

import (
	"errors"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// maxDepth is how many calls down the last remark is looked for.
const maxDepth = 3

// lastRemark is the last thing that anyone but the reader wrote on an instance, up to the notice. If a child ended
// after that, as when the rejection came from there, it is the child's.
func (c *composer) lastRemark(id string, depth int) (Remark, error) {
	var last Remark
	var child string
	stream := events.KindInstance.Stream(c.gate.Caller.Tenant, id)
	err := c.gate.Store.Replay(c.ctx, stream, 0, func(e *events.Event) error {
		if e.Position > c.notice.Position {
			return nil
		}
		if ended, isReport := e.Fact.(*events.ChildEnded); isReport {
			child = ended.ChildID
		}
		if remark := remarkOf(e.Actor, e.Fact); remark.Text != "" && e.Actor != c.gate.Caller.ID {
			last, child = remark, ""
		}
		return nil
	})
	last.By = c.name(last.By)
	if err != nil || child == "" || depth == 0 {
		return last, err
	}
	_, err = c.gate.Read(c.ctx, child)
	if errors.Is(err, api.NotFound) {
		return last, nil
	}
	if err != nil {
		return last, err
	}
	later, err := c.lastRemark(child, depth-1)
	if later.Text == "" {
		return last, err
	}
	return later, err
}

func remarkOf(by string, fact events.Fact) Remark {
	remark := Remark{By: by}
	switch f := fact.(type) {
	case *events.WorkItemFinished:
		remark.Text = f.Comment
	case *events.WorkItemReturned:
		remark.Text = f.Comment
	case *events.InstanceCancelled:
		remark.Text = f.Comment
	case *events.CommentAdded:
		remark.Text = f.Text
		for _, file := range f.Files {
			remark.Files = append(remark.Files, file.Name)
		}
	}
	return remark
}
