package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// The controls of a rejection have names of their own, since those of the approval are on the same page.
const rejectionPrefix, rejectionRoute = variablePrefix + "/", "rejection.route"

// asked are the fields of the task's own form, or of an amendment.
func (t turn) asked() []model.Field {
	if t.Item.Form == nil {
		return nil
	}
	return t.Item.Form.Fields
}

// askedOfRejection are all optional, and none is an input of the request, which only an approval changes.
func (t turn) askedOfRejection() (fields []model.Field) {
	for _, field := range t.asked() {
		if !t.Item.Amendment && !slices.ContainsFunc(t.Item.Editable, named(field.Name)) {
			field.Required = false
			fields = append(fields, field)
		}
	}
	return fields
}

// correctable are the inputs that the holder may change, with the computed ones, which may follow from them.
func (t turn) correctable() (fields []model.Field) {
	for _, input := range t.request.model.Inputs {
		editable := slices.IndexFunc(t.Item.Editable, named(input.Name))
		switch {
		case len(t.Item.Editable) == 0 || slices.ContainsFunc(t.asked(), named(input.Name)):
		case editable >= 0:
			fields = append(fields, t.Item.Editable[editable])
		case input.Value != "" && slices.ContainsFunc(t.request.Fields, named(input.Name)):
			fields = append(fields, input)
		}
	}
	return fields
}

// Corrections and OwnFields are the two parts of an approval's form.
func (t turn) Corrections() []*formField { return t.Approval.Fields[:len(t.correctable())] }
func (t turn) OwnFields() []*formField   { return t.Approval.Fields[len(t.correctable()):] }

// readApproval gives the form as it has been filled in, with what approving would lead to.
func (v *visit) readApproval(t turn) outlook {
	ask := func(variables model.Variables, choices api.Choices) (api.Preview, error) {
		return v.session.PreviewFinish(v.ctx, t.Item.ID, api.Finish{Variables: variables, Choices: choices})
	}
	r := t.request
	return v.lookAhead(v.fillIn(variablePrefix, r.ID, slices.Concat(t.correctable(), t.asked()), r.Variables), r.model,
		ask)
}

// readRejection does the same for rejecting, whose only choice is among several ways on.
func (v *visit) readRejection(t turn) outlook {
	r := t.request
	o := outlook{filling: v.fillIn(rejectionPrefix, r.ID, t.askedOfRejection(), r.Variables)}
	// If this fails, so will the sending, and say why.
	o.preview, _ = v.session.PreviewFinish(v.ctx, t.Item.ID, api.Finish{Outcome: model.Reject, Variables: o.variables})
	v.takeOver(o.Fields, o.preview.Variables, omittedBy(o.preview), false)
	for _, need := range o.preview.Needs {
		if need.Kind == api.NeedRoute {
			o.Choices, o.choices.Route = v.askFor([]api.Need{need}, r.model), v.form.Get(rejectionRoute)
			o.Choices[0].Name = rejectionRoute
		}
	}
	return o
}

func (v *visit) previewItem() error {
	t, err := v.readItem()
	if err != nil {
		return err
	}
	return v.sendOutlook(v.readApproval(t))
}
