package console

import (
	"errors"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/story"
)

// erasePage has a request's legal hold, and the confirmation of its erasure.
type erasePage struct {
	frame
	ID string
	// Request is empty for one that has been deleted.
	Request api.Instance
	Hold    *api.Hold
	// Goes is what erasing it would do, unless there is an Obstacle.
	Goes     api.Erased
	Obstacle string
}

func (v *visit) showErase() (err error) {
	p := erasePage{frame: frame{template: "erase", Title: v.t("Erase or hold"), Section: "/privacy"}, ID: v.id()}
	p.Request, err = v.session.Instance(v.ctx, p.ID)
	if errors.Is(err, api.NotFound) {
		history, err := v.readHistory(p.ID)
		if err != nil {
			return err
		}
		if isErased(history) {
			return v.showErased(history)
		}
	} else if err != nil {
		return err
	}
	p.Hold, err = v.session.HoldOn(v.ctx, p.ID)
	if err != nil {
		return err
	}
	p.Goes, err = v.session.PreviewErasure(v.ctx, p.ID)
	switch {
	case p.Hold != nil:
		p.Obstacle = v.t("It cannot be erased while it is on hold.")
	case errors.Is(err, api.OnHold):
		p.Obstacle = v.t("It cannot be erased while a request that it called is on hold.")
	case p.Request.ParentID != "":
		p.Obstacle = v.t("It is a part of another request, and is erased with that one.")
	case errors.Is(err, api.WrongState):
		p.Obstacle = v.t("It can be erased once it has ended, with all that it started, and has nothing left to undo.")
	case err != nil:
		return err
	}
	return v.show(p)
}

func (v *visit) eraseOrHold() (err error) {
	var notice phrase
	id := v.id()
	switch action := v.form.Get("action"); action {
	case "hold":
		notice, err = phrase("It is on hold."), v.requireText("holdReason")
		if err == nil {
			_, err = v.session.PlaceHold(v.ctx, id, api.PlaceHold{Reason: v.text("holdReason")})
		}
	case "lift":
		notice, err = phrase("The hold is lifted."), v.session.LiftHold(v.ctx, id)
	case "erase":
		notice, err = phrase("Erased."), v.requireText("reason")
		if err == nil {
			_, err = v.session.EraseInstance(v.ctx, id, api.Erase{Reason: v.text("reason")})
		}
	default:
		return unknownAction(action)
	}
	if err != nil {
		v.refuse(err)
		return v.showErase()
	}
	return v.redirect(path("instances", id, "erase"), notice)
}

func (v *visit) requireText(name string) error {
	if v.text(name) == "" {
		v.faults[name] = v.t("Fill this in.")
	}
	return v.checkFaults()
}

func (v *visit) readHistory(id string) ([]api.Event, error) {
	history, err := readAll(func(paging api.Paging) (api.Page[api.Event], error) {
		return v.session.InstanceHistory(v.ctx, id, paging)
	})
	return history.Items, err
}

func isErased(history []api.Event) bool {
	return len(history) > 0 && (history[0].Erased || history[len(history)-1].Type == "InstanceErased")
}

// erasedPage is what is left of a request: who acted, and when.
type erasedPage struct {
	frame
	ID   string
	Acts []api.Event
	// Erasure is empty if the history is too long to be read to its end.
	Erasure story.Line
}

// showGone answers an auditor who looks for a request that is not there. Of anyone else the history is not found
// either.
func (v *visit) showGone(notFound error) error {
	history, err := v.readHistory(v.id())
	if err != nil || !isErased(history) {
		return notFound
	}
	return v.showErased(history)
}

func (v *visit) showErased(history []api.Event) error {
	p := erasedPage{frame: frame{template: "erased", Title: v.t("An erased request"), Section: "/privacy"}, ID: v.id()}
	for i, event := range history {
		switch {
		case event.Type == "InstanceErased":
			p.Erasure = v.tell(history[i:])[0]
		case i == 0 || event.Actor != history[i-1].Actor || !event.At.Equal(history[i-1].At):
			p.Acts = append(p.Acts, event)
		}
	}
	return v.show(p)
}
