package console

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// offerMove lists the steps at which a request waits, and those at which it could go on.
func (v *visit) offerMove(p *instancePage) error {
	if status := p.Now.Status; !v.is(api.RoleAdmin) || status != api.StatusRunning && status != api.StatusFaulted {
		return nil
	}
	m, err := v.modelOf(p.Now)
	if err != nil {
		return err
	}
	for node := range m.AllNodes() {
		step := option{node.ID, v.nameOfStep(*node)}
		isStopped := slices.ContainsFunc(p.Now.Incidents, func(i api.Incident) bool { return i.Node == node.ID && !i.Undo })
		if isStopped || slices.Contains(p.Now.Active, node.ID) {
			p.MoveFrom = append(p.MoveFrom, step)
		}
		if node.AttachedTo == "" && !node.Listens && node.Type != model.Start {
			p.MoveTo = append(p.MoveTo, step)
		}
	}
	return nil
}

func (v *visit) move(ctx context.Context, id string) error {
	if !v.form.Has("from") && !v.form.Has("to") {
		v.faults["from"] = v.t("Tick the steps to leave, or to go on at.")
	}
	if v.text("reason") == "" {
		v.faults["reason"] = v.t("Fill this in.")
	}
	if err := v.checkFaults(); err != nil {
		return err
	}
	_, err := v.session.MoveInstance(ctx, id, api.Move{From: v.form["from"], To: v.form["to"], Reason: v.text("reason")})
	return err
}
