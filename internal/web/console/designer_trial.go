package console

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

// trial is the form of the workflow being edited, with what the engine would make of it. Nothing is started.
type trial struct {
	outlook
	Diagram drawing
	// Refusal says why there is no route.
	Refusal string
}

func (d *designer) try(m *model.Model) (t trial) {
	d.forgetStaleValues(m)
	filled := d.fillIn(variablePrefix, "", m.Inputs, m.Variables)
	maps.DeleteFunc(filled.variables, func(_ string, value any) bool { return value == nil })
	d.form.Del("starter" + searchSuffix) // Half a name is not yet a choice.
	starter := d.pickedOne("starter")
	var tried instance.Trial
	t.outlook = d.lookAhead(
		filled,
		m,
		func(variables model.Variables, choices api.Choices) (preview api.Preview, err error) {
			tried, err = d.session.TryModel(d.ctx, m, api.PreviewStart{
				DefinitionID: cmp.Or(d.saved.DefinitionID, m.ID), Variables: variables, Choices: choices, Starter: starter,
			})
			return tried.Preview, err
		},
	)
	d.blameFields(filled, slices.DeleteFunc(t.preview.Errors, func(fault api.FieldError) bool {
		return fault.Code == api.FaultRequired
	}))
	switch refusal, refused := errors.AsType[*api.Error](t.refusal); {
	case errors.Is(t.refusal, api.InvalidDefinition):
		t.Refusal = d.t("It can be tried once its errors are mended.")
	case refused:
		t.Refusal = d.retellFailure(refusal.Detail)
	case t.refusal != nil:
		t.Refusal = d.t("It cannot be tried just now.")
	}
	if d.tab == trialTab {
		t.Diagram = d.drawMarked(m, d.marksOf(tried))
	}
	return t
}

// triedControl holds what the fields were when the form was last drawn.
const triedControl = "tried"

// forgetStaleValues gives each field that is new, or has another type or default, the value that it would begin with.
func (d *designer) forgetStaleValues(m *model.Model) {
	var drawn []string
	for _, field := range m.Inputs {
		mark := fingerprint(field.Name, string(field.Type), readable.JSON(field.Default))
		drawn = append(drawn, mark)
		if !d.chosen(triedControl, mark) {
			d.form.Del(variablePrefix + field.Name)
			field.Required = true // A table shows a row.
			d.writeFields(variablePrefix, []model.Field{field}, m.Variables)
		}
	}
	d.form[triedControl] = drawn
}

// marksOf lights the route up, with the people on their steps.
func (d *designer) marksOf(tried instance.Trial) diagram.Marks {
	path := tried.Path
	marks := diagram.Marks{
		Visited: slices.Concat(path.Visited, path.Rejected), Skipped: path.Skipped, Active: path.Active, Lines: path.Lines,
		Asked: map[string]string{},
	}
	for _, step := range tried.Steps {
		asked := d.askedAt(step, tried.Complete)
		var names []string
		for _, id := range asked.Faces {
			names = append(names, d.name(id))
		}
		if asked.Others != "" {
			names = append(names, asked.Others)
		}
		marks.Asked[step.Node] = strings.Join(names, d.t(", "))
	}
	return marks
}
