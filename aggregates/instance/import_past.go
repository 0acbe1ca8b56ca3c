package instance

import (
	"cmp"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// recallPast records the steps that are over, with the comments among them. No token links them, so a request cannot
// be returned to one.
func (im *importer) recallPast() error {
	comments := im.Foreign.Comments
	if len(comments) > MaxComments {
		return api.TooLarge.Errorf("it has %d comments, and an instance may have %d", len(comments), MaxComments)
	}
	for _, step := range im.Foreign.Past {
		for ; len(comments) > 0 && comments[0].At.Before(step.LeftAt); comments = comments[1:] {
			if err := im.recallComment(comments[0]); err != nil {
				return err
			}
		}
		if err := im.recallStep(step); err != nil {
			return err
		}
	}
	for _, comment := range comments {
		if err := im.recallComment(comment); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) recallComment(comment api.PastComment) error {
	if err := im.admitTexts(comment.Text); err != nil {
		return err
	}
	if err := im.backdate(comment.At, comment.By); err != nil {
		return err
	}
	im.record(&events.CommentAdded{Text: comment.Text})
	return nil
}

func (im *importer) admitTexts(texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxTextBytes {
			return api.TooLarge.Errorf("the text %.40q is longer than %d KiB", text, MaxTextBytes>>10)
		}
		im.payload += values.Size(text)
	}
	return nil
}

func (im *importer) recallStep(past api.PastStep) error {
	node := im.Graph.Node(past.Node)
	if node == nil {
		return im.noNode(past.Node)
	}
	if err := cmp.Or(im.admitTexts(past.Name, past.Comment), im.backdate(past.EnteredAt, "")); err != nil {
		return err
	}
	if !past.LeftAt.IsZero() && past.LeftAt.Before(past.EnteredAt) {
		return api.InvalidRequest.Errorf("the past step %.130q ends before it starts", node.ID)
	}
	isTask := node.Type == model.Task
	if !isTask && past.ChildID == "" && !past.Cancelled && past.LeftAt.Equal(past.EnteredAt) {
		step := events.Step{Visit: im.lastVisit + 1, Node: node.ID}
		im.record(&events.NodePassed{NodeEntered: events.NodeEntered{Step: step}})
		return nil
	}
	id := im.recallVisit(&events.NodeEntered{Step: events.Step{Node: node.ID}})
	if past.ChildID != "" {
		if err := im.recallChild(id, past.ChildID); err != nil {
			return err
		}
	}
	by := ""
	if isTask {
		im.openItem(events.WorkItemOpened{
			Item: events.Item{Node: node.ID}, Visit: id, Name: cmp.Or(past.Name, node.Name), Assignee: past.Assignee,
		})
	}
	if isTask && !past.Cancelled {
		by = past.Assignee
	}
	if err := im.backdate(past.LeftAt, by); err != nil {
		return err
	}
	if past.Cancelled {
		im.cancel(selection{visits: []events.VisitID{id}})
		return nil
	}
	left := &events.NodeLeft{Step: im.step(id)}
	if isTask {
		left.Outcome = model.Approve
		item := events.Item{Number: im.lastItem, Node: node.ID}
		im.record(&events.WorkItemFinished{Item: item, Outcome: model.Approve, Comment: past.Comment})
	}
	im.record(left)
	return nil
}

// recallVisit is enter for a visit that takes none of the command's steps.
func (im *importer) recallVisit(entered *events.NodeEntered) events.VisitID {
	entered.Visit = im.lastVisit + 1
	im.record(entered)
	return entered.Visit
}

func (im *importer) noNode(id string) error {
	return api.InvalidRequest.Errorf("version %d has no node %.130q", im.Version, id)
}
