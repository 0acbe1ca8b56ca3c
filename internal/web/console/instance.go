package console

import (
	"errors"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/story"
	"github.com/flowledger/flowledger/model"
)

// instancePage is a request's full history.
type instancePage struct {
	frame
	// Then is the instance at the slider's stop, which by default is Now.
	Now, Then api.Instance
	Ended     bool
	// Undoing, Problems and Variables are as they were then.
	Undoing   undoing
	Problems  []problem
	Variables []datum
	Diagram   drawing
	// CanRetry and CanSkip say what the engine would accept now.
	CanRetry, CanSkip bool
	// Set are the variables that are set now.
	Set []option
	// MoveFrom and MoveTo are the steps that a move can name.
	MoveFrom, MoveTo []option
	Timeline         []timelineRow
	// Stop is the slider's, from 0 to LastStop, and Moment what happened there.
	Stop, LastStop int
	Moment         story.Line
	// Cut is true if the timeline is too long to be shown to its end.
	Cut      bool
	Children api.Page[api.Instance]
}

type timelineRow struct {
	story.Line
	// Stop is the first that shows it.
	Stop int
}

// problem is an incident in people's words.
type problem struct{ Headline, Cause string }

func (v *visit) problemsOf(instance api.Instance, m *model.Model) (problems []problem) {
	for _, incident := range instance.Incidents {
		headline := v.t("A problem stopped “%s”", nodeName(m, incident.Node))
		if incident.Undo {
			headline = v.t("“%s” could not be undone", nodeName(m, incident.Node))
		}
		problems = append(problems, problem{headline, v.retellFailure(incident.Message)})
	}
	return problems
}

func (v *visit) storyOptions() story.Options {
	return story.Options{
		Language: v.language, Zone: v.zone, Model: story.Models(v.ctx, v.session), Name: v.name, NameOf: v.nameInMessage,
	}
}

func (v *visit) tell(history []api.Event) []story.Line { return story.Tell(history, v.storyOptions()) }

func (v *visit) showInstance() (err error) {
	id, p := v.id(), instancePage{}
	p.Now, err = v.session.Instance(v.ctx, id)
	if errors.Is(err, api.NotFound) {
		return v.showGone(err)
	}
	if err != nil {
		return err
	}
	revision, err := v.readTimeline(&p)
	if err != nil {
		return err
	}
	p.Then, err = v.session.InstanceAt(v.ctx, id, api.Moment{Revision: &revision})
	if err != nil {
		return err
	}
	m, err := v.modelOf(p.Then)
	if err != nil {
		return err
	}
	p.Diagram, err = v.drawRequest(id, api.Moment{Revision: &revision})
	if err != nil {
		return err
	}
	p.Children, err = v.session.Instances(v.ctx, api.InstanceQuery{ParentID: id, Paging: api.Paging{Limit: 10}})
	if err != nil {
		return err
	}
	p.frame = frame{template: "instance", Title: p.Now.Name, Section: "/instances"}
	p.Variables = v.variablesOf(p.Then)
	p.Undoing, p.Problems = undoingOf(p.Then, m), v.problemsOf(p.Then, m)
	p.Ended, p.CanSkip = hasEnded(p.Now.Status), slices.ContainsFunc(p.Now.Incidents, isOfUndo)
	p.CanRetry = p.Now.Status == api.StatusFaulted || p.Ended && p.CanSkip
	p.Set = variableOptions(p.Now)
	if err := v.offerMove(&p); err != nil {
		return err
	}
	v.reportRetry(p.Now)
	return v.show(p)
}

// readTimeline gives the revision that the address asks for: by a stop of the slider, or exactly.
func (v *visit) readTimeline(p *instancePage) (revision int, err error) {
	history, err := readAll(func(paging api.Paging) (api.Page[api.Event], error) {
		return v.session.InstanceHistory(v.ctx, p.Now.ID, paging)
	})
	if err != nil {
		return 0, err
	}
	lines, everyEvent := v.tell(history.Items), v.form.Has("all")
	lines = slices.DeleteFunc(lines, func(line story.Line) bool { return line.Event.Revision > p.Now.Revision })
	stops := stopsOf(lines, everyEvent)
	p.Cut = history.Next != ""
	if p.Cut {
		stops = append(stops, story.Moment{Revision: p.Now.Revision})
	}
	stopAt := func(revision int) int {
		stop, _ := slices.BinarySearchFunc(stops, revision, func(m story.Moment, r int) int { return m.Revision - r })
		return min(stop, len(stops)-1)
	}
	revision = p.Now.Revision
	switch {
	case v.text("stop") != "":
		p.Stop, err = v.number("stop")
		revision = stops[min(max(p.Stop, 0), len(stops)-1)].Revision
	case v.text("revision") != "":
		revision, err = v.number("revision")
	}
	p.Stop, p.LastStop = stopAt(revision), len(stops)-1
	p.Moment = stops[p.Stop].Headline
	for _, line := range lines {
		if everyEvent || !line.Minor {
			p.Timeline = append(p.Timeline, timelineRow{line, stopAt(line.Event.Revision)})
		}
	}
	return revision, err
}

// stopsOf gives the slider a stop for each thing that the timeline tells of.
func stopsOf(lines []story.Line, everyEvent bool) []story.Moment {
	if !everyEvent {
		return story.Moments(lines)
	}
	stops := make([]story.Moment, len(lines))
	for i, line := range lines {
		stops[i] = story.Moment{Headline: line, Revision: line.Event.Revision}
	}
	return stops
}

// variablesOf shows a field's value as its form does, and any other as JSON.
func (v *visit) variablesOf(instance api.Instance) (data []datum) {
	for _, name := range slices.Sorted(maps.Keys(instance.Variables)) {
		value := instance.Variables[name]
		shown := datum{Label: name, Text: readable.JSON(value), Code: true}
		i := slices.IndexFunc(instance.Fields, func(field model.Field) bool { return field.Name == name })
		if i >= 0 && value != nil {
			shown = v.datumOf(instance.ID, instance.Fields[i], value)
		}
		data = append(data, shown)
	}
	return data
}

// variableOptions gives each variable's name after its label, since it is set by its name.
func variableOptions(instance api.Instance) (options []option) {
	for _, name := range slices.Sorted(maps.Keys(instance.Variables)) {
		label := name
		i := slices.IndexFunc(instance.Fields, func(field model.Field) bool { return field.Name == name })
		if i >= 0 && labelOf(instance.Fields[i]) != name {
			label = labelOf(instance.Fields[i]) + ": " + name
		}
		options = append(options, option{name, label})
	}
	return options
}

// reportRetry tells how the retry that led here has gone, which for a job shows only once a worker has had it.
func (v *visit) reportRetry(now api.Instance) {
	switch {
	case v.posted() || !v.form.Has("retried"):
	case len(now.Incidents) > 0:
		v.alert = &alert{Headline: v.t("It was tried again, and failed again."), Detail: v.t("The cause is below.")}
	case hasEnded(now.Status) && len(now.Undoing) == 0:
		v.notice = phrase("The retry worked.")
	default:
		v.alert = &alert{
			Headline: v.t("It is under way again."), Calm: true,
			Detail: v.t("If it fails once more, the problem shows here and under Health."),
		}
	}
}

func (v *visit) actOnInstance() (err error) {
	ctx, id := v.idempotent(), v.id()
	next, notice := path("instances", id), phrase("")
	switch action := v.form.Get("action"); action {
	case "retry":
		_, err = v.session.RetryInstance(ctx, id)
		next += "?retried=yes"
	case "skip-undo":
		_, err = v.session.SkipUndo(ctx, id)
		notice = phrase("That undo is given up.")
	case "suspend":
		_, err = v.session.SuspendInstance(ctx, id)
		notice = phrase("Suspended. Nothing happens in it until it is resumed.")
	case "resume":
		_, err = v.session.ResumeInstance(ctx, id)
		notice = phrase("Resumed.")
	case "cancel":
		_, err = v.session.CancelInstance(ctx, id, v.text("comment"))
		notice = phrase("Cancelled.")
	case "move":
		notice, err = phrase("Moved."), v.move(ctx, id)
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
	return v.redirect(next, notice)
}
