package client_test

import (
	"errors"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func forms(t *testing.T, s *site) {
	ctx, lin := t.Context(), s.root.As("lin")
	s.deploy(t, "priced", `{"id":"review","type":"task","candidate":{"userIds":["lin"]},`+
		`"form":{"fields":[{"name":"kind","type":"choice","required":true,"options":[1,{"value":2,"label":"Two"}]}]}}`)
	preview := must(lin.PreviewStart(ctx, api.PreviewStart{DefinitionID: "priced"}))(t)
	same(t, []any{preview.Steps[0].UserIDs, preview.Complete}, []any{[]string{"lin"}, true})

	run := must(lin.StartInstance(ctx, api.StartInstance{DefinitionID: "priced"}))(t)
	item := run.WorkItems[0]
	same(t, item.Form.Fields[0].Options.All(), []model.Option{{Value: 1}, {Value: 2, Label: "Two"}})
	same(t, must(lin.PreviewInstance(ctx, run.ID))(t), api.Route{Steps: []api.Step{}, Complete: true})
	_, err := lin.Finish(ctx, item.ID, api.Finish{})
	refusal, _ := errors.AsType[*api.Error](err)
	want := []api.FieldError{{Field: "kind", Code: api.FaultRequired, Message: "is required"}}
	same(t, []any{must(lin.PreviewFinish(ctx, item.ID, api.Finish{}))(t).Errors, refusal.Errors}, []any{want, want})

	added := must(lin.AddComment(ctx, run.ID, api.NewComment{Text: "哪个项目？"}))(t)
	same(t, must(lin.Comments(ctx, run.ID, api.Paging{}))(t).Items, []api.Comment{added})
}
