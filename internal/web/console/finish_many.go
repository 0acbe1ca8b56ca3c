package console

import (
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// finishMany decides the ticked items, and goes back to the same list. That marks those which could not be decided.
func (v *visit) finishMany() error {
	back := v.request.URL.Query()
	back.Del("left")
	back.Del("cursor")
	address := func() string { return strings.TrimSuffix("/inbox?"+back.Encode(), "?") }
	if len(v.form["item"]) == 0 {
		return v.redirect(address(), "")
	}
	finish := api.FinishMany{IDs: v.form["item"], Outcome: model.Outcome(v.text("outcome")), Comment: v.text("comment")}
	results, err := v.session.FinishMany(v.ctx, finish)
	if err != nil {
		return err
	}
	for _, result := range results {
		if !result.OK {
			back.Add("left", result.ID)
		}
	}
	switch {
	case len(back["left"]) == len(results):
		return v.redirect(address(), "")
	case back.Has("left"):
		return v.redirect(address(), phrase("Some were decided."))
	case finish.Outcome == model.Reject:
		return v.redirect(address(), phrase("All that you ticked were rejected."))
	}
	return v.redirect(address(), phrase("All that you ticked were approved."))
}
