package console

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// outlook is a form with what the engine makes of it so far. No rule of a form is repeated here or in a script.
type outlook struct {
	filling
	Choices []control
	Route   route

	preview api.Preview
	choices api.Choices
	// refusal says why the engine gave no preview.
	refusal error
}

// route is who would be asked.
type route struct {
	api.Route
	// Known is false if the engine could not be asked.
	Known bool
}

// previewer asks the engine what sending a form would lead to.
type previewer func(model.Variables, api.Choices) (api.Preview, error)

// lookAhead shows a form to the engine, and takes over its computed values, conditions, needs and route.
func (v *visit) lookAhead(filled filling, m *model.Model, ask previewer) outlook {
	o := outlook{filling: filled, choices: v.readChoices(m)}
	preview, err := ask(filled.variables, o.choices)
	if err != nil {
		// If this fails, so will the sending, and say why. Until then the form keeps all that it had.
		o.Choices, o.refusal = v.askFor(v.needsAsked(m), m), err
		return o
	}
	o.preview, o.Route = preview, route{preview.Route, true}
	o.choices, o.Choices = v.keepNeeded(o.choices, preview.Needs), v.askFor(preview.Needs, m)
	v.takeOver(filled.Fields, preview.Variables, omittedBy(preview), false)
	return o
}

func omittedBy(preview api.Preview) map[string]bool {
	omitted := map[string]bool{}
	for _, path := range preview.Omitted {
		omitted[path] = true
	}
	return omitted
}

// takeOver gives fields their computed values, and marks those that are left out, as are all within one that is.
func (v *visit) takeOver(fields []*formField, computed map[string]any, omitted map[string]bool, within bool) {
	for _, f := range fields {
		f.Omitted = within || omitted[f.path]
		if f.declared.Value != "" {
			f.Computed = v.showValue(f.declared, computed[f.declared.Name])
		}
		sent := membersOf(computed[f.declared.Name])
		for _, row := range f.Rows {
			if len(row.Fields) == 0 || row.Fields[0].path == "" {
				continue
			}
			var cells map[string]any
			if len(sent) > 0 {
				cells, sent = cellsOf(sent[0]), sent[1:]
			}
			v.takeOver(row.Fields, cells, omitted, f.Omitted)
		}
	}
}

// checkReadable refuses a form that cannot be sent as it was typed. It has the engine's faults too, so that all are
// shown at once.
func (v *visit) checkReadable(o outlook) error {
	v.blameFields(o.filling, nil)
	if len(v.faults) > 0 {
		return &api.Error{Code: api.InvalidInput, Errors: o.preview.Errors}
	}
	return nil
}

// blameForm puts each cause of a refusal where it belongs, and gives the form to show again.
func (v *visit) blameForm(o outlook, m *model.Model, refusal api.Error) outlook {
	if refusal.Code == api.InvalidInput && len(refusal.Errors) > 0 {
		v.alert.Detail = strings.Join(v.blameFields(o.filling, refusal.Errors), " ")
	}
	if refusal.Code == api.ChoicesRequired {
		o.Choices = v.askFor(refusal.Needs, m)
		v.blameChoices(refusal)
	}
	if refusal.Code == api.InvalidInput {
		v.blameUnmade(o.Choices)
	}
	return o
}

// liveAnswer is what a page's script needs to follow a form. Its maps are by the names of controls.
type liveAnswer struct {
	Omitted  []string          `json:"omitted"`
	Computed map[string]string `json:"computed"`
	Faults   map[string]string `json:"faults"`
	// Choices and Route are HTML.
	Choices string `json:"choices"`
	Route   string `json:"route"`
}

type outlookPart struct {
	frame
	outlook
}

func (v *visit) sendOutlook(o outlook) error {
	v.blameFields(o.filling, o.preview.Errors)
	answer := liveAnswer{Omitted: []string{}, Computed: map[string]string{}, Faults: v.faults}
	walk(o.Fields, func(f *formField) {
		if f.Omitted {
			answer.Omitted = append(answer.Omitted, f.Name)
		}
		if f.Kind == "computed" {
			answer.Computed[f.Name] = f.Computed
		}
	})
	if errors.Is(o.refusal, api.Forbidden) {
		return o.refusal
	}
	if !o.Route.Known {
		return api.Unavailable.Errorf("the form cannot be previewed just now")
	}
	choices, err := v.render("asked", outlookPart{outlook: o})
	if err != nil {
		return err
	}
	steps, err := v.render("route", outlookPart{outlook: o})
	if err != nil {
		return err
	}
	answer.Choices, answer.Route = string(choices), string(steps)
	v.writer.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.writer).Encode(answer) // A visitor who has gone needs no answer.
	return nil
}

// askedPeople are those of a step: a few by face, and the rest in words.
type askedPeople struct {
	Faces  []string
	Others string
}

func (v *visit) askedAt(step api.Step, complete bool) askedPeople {
	const mostFaces = 6
	shown := min(len(step.UserIDs), mostFaces)
	asked := askedPeople{Faces: step.UserIDs[:shown]}
	rest := api.People{UserIDs: step.UserIDs[shown:], GroupIDs: step.GroupIDs, DepartmentIDs: step.DepartmentIDs}
	if shown == 0 || len(rest.UserIDs)+len(rest.GroupIDs)+len(rest.DepartmentIDs) > 0 {
		asked.Others = v.nameAll(rest)
	}
	if !complete && len(step.UserIDs)+len(step.GroupIDs)+len(step.DepartmentIDs) == 0 {
		asked.Others = v.t("Not known yet")
	}
	return asked
}
