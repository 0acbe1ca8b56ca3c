package httpapi_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// newFile makes a request of ana's that holds a file.
func (o *office) newFile(t *testing.T, id string) []string {
	ctx, ana := t.Context(), o.engine.As("default", "ana")
	source := `{"id":"` + id + `-file","inputs":[{"name":"receipt","type":"file"}],"nodes":[{"id":"start","type":"start"},
		{"id":"end","type":"end"}],"lines":[{"from":"start","to":"end"}]}`
	must(o.admin.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(source)}, Publish: true}))(t)
	must(o.admin.SetDefinitionAccess(ctx, id+"-file", api.Access{Viewers: api.People{UserIDs: []string{"viewer"}}}))(t)
	file := must(ana.UploadFile(ctx, api.Upload{Name: "a.txt", Content: strings.NewReader("a")}))(t)
	start := api.StartInstance{DefinitionID: id + "-file", Variables: model.Variables{"receipt": file.ID}}
	return []string{"UPLOAD", file.ID, "WITHFILE", must(ana.StartInstance(ctx, start))(t).ID}
}
