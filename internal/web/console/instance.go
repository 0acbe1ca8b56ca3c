package console

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/story"
	"github.com/flowledger/flowledger/model"
)

type instancePage struct {
	frame
	// Then is the instance at the moment on the slider, which by default is Now.
	Now, Then api.Instance
	Ended     bool
	// Undoing is what was left to undo then, and CanSkip means that an undo has an incident now.
	Undoing   undoing
	CanSkip   bool
	Diagram   drawing
	Variables []datum
	// Removable are the variables that are set now.
	Removable []option
	Timeline  []story.Line
	// Moment is the last line of the timeline that had happened then.
	Moment story.Line
	// Cut is true if the timeline is too long to be shown to its end.
	Cut      bool
	Children api.Page[api.Instance]
}

func (v *visit) tell(history []api.Event) []story.Line {
	return story.Tell(history,
		story.Options{Language: v.language, Model: story.Models(v.ctx, v.session), Name: v.name, Zone: v.zone})
}

func (v *visit) showInstance() (err error) {
	id, p := v.id(), instancePage{}
	p.Now, err = v.session.Instance(v.ctx, id)
	if err != nil {
		return err
	}
	revision := p.Now.Revision
	if v.text("revision") != "" {
		revision, err = v.number("revision")
		if err != nil {
			return err
		}
	}
	m, err := v.modelOf(p.Now)
	if err != nil {
		return err
	}
	then, err := v.session.InstanceAt(v.ctx, id, api.Moment{Revision: &revision})
	if err != nil {
		return err
	}
	svg, err := v.session.InstanceDiagram(v.ctx, id, api.Moment{Revision: &revision})
	if err != nil {
		return err
	}
	history, err := readAll(func(paging api.Paging) (api.Page[api.Event], error) {
		return v.session.InstanceHistory(v.ctx, id, paging)
	})
	if err != nil {
		return err
	}
	children, err := v.session.Instances(v.ctx, api.InstanceQuery{ParentID: id, Paging: api.Paging{Limit: 10}})
	if err != nil {
		return err
	}
	p.frame = frame{template: "instance", Title: p.Now.Name, Section: "/instances"}
	p.Then, p.Ended, p.Diagram = then, hasEnded(p.Now.Status), drawing(svg)
	p.Cut, p.Children = history.Next != "", children
	p.Undoing, p.CanSkip = undoingOf(then, m), slices.ContainsFunc(p.Now.Incidents, isOfUndo)
	for _, name := range slices.Sorted(maps.Keys(then.Variables)) {
		shown := datum{Label: name, Text: jsonText(then.Variables[name]), Code: true}
		isFile := func(field model.Field) bool { return field.Name == name && field.Type == model.TypeFile }
		if i := slices.IndexFunc(then.Fields, isFile); i >= 0 {
			shown.Files = v.datumOf(id, then.Fields[i], then.Variables[name]).Files
		}
		p.Variables = append(p.Variables, shown)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Now.Variables)) {
		p.Removable = append(p.Removable, option{name, name})
	}
	for i, incident := range p.Now.Incidents {
		p.Now.Incidents[i].Node = nodeName(m, incident.Node)
	}
	for _, line := range v.tell(history.Items) {
		if line.Minor && !v.form.Has("all") {
			continue
		}
		p.Timeline = append(p.Timeline, line)
		if line.Event.Revision <= revision {
			p.Moment = line
		}
	}
	return v.show(p)
}

func (v *visit) actOnInstance() (err error) {
	ctx, id := v.idempotent(), v.id()
	var notice phrase
	switch action := v.form.Get("action"); action {
	case "retry":
		_, err = v.session.RetryInstance(ctx, id)
		notice = phrase("The stopped steps were tried again.")
	case "skip-undo":
		_, err = v.session.SkipUndo(ctx, id)
		notice = phrase("That undo is given up.")
	case "suspend":
		_, err = v.session.SuspendInstance(ctx, id)
		notice = phrase("Suspended. Its items, timers and jobs wait.")
	case "resume":
		_, err = v.session.ResumeInstance(ctx, id)
		notice = phrase("Resumed.")
	case "cancel":
		_, err = v.session.CancelInstance(ctx, id, v.text("comment"))
		notice = phrase("Cancelled.")
	case "set":
		value, fault := readValue(model.TypeObject, v.form.Get("value"))
		if fault != "" {
			v.faults["value"] = v.t(fault)
		}
		if v.text("variable") == "" {
			v.faults["variable"] = v.t("Fill this in.")
		}
		notice, err = phrase("Saved."), v.checkFaults()
		if err == nil {
			_, err = v.session.SetVariables(ctx, id, model.Variables{v.text("variable"): value})
		}
	case "remove":
		if !v.form.Has("remove") {
			v.faults["remove"] = v.t("Tick the variables to remove.")
		}
		notice, err = phrase("The variables were removed."), v.checkFaults()
		if err == nil {
			_, err = v.session.RemoveVariables(ctx, id, v.form["remove"])
		}
	default:
		return unknownAction(action)
	}
	if err != nil {
		v.refuse(err)
		return v.showInstance()
	}
	return v.redirect(path("instances", id), notice)
}
