package client_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func directory(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	must(c.PutDepartment(ctx, "gone", api.PutDepartment{}))(t)
	must(0, c.DeleteDepartment(ctx, "gone"))(t)

	// It is larger than any other request may be.
	file, saved := "id,department,groups,site\nana,ops,hr,Oslo\n"+strings.Repeat("\n", 5<<20), 0
	report := must(c.ImportStaff(ctx, api.StaffList{File: []byte(file), Progress: func(done, _ int) { saved = done }}))(t)
	same(t, []int{report.Updated, saved}, []int{1, 1})
	_, err := c.ImportStaff(ctx, api.StaffList{File: []byte("id\n\na/b")})
	refusal, _ := errors.AsType[*api.Error](err)
	same(t, refusal.Errors[0].Row, 3)

	same(t, must(c.PatchUser(ctx, "ana", api.PatchUser{Attributes: model.Variables{}}))(t).Attributes, model.Variables{})
	same(t, must(c.As("ana").PatchMe(ctx, api.PatchMe{Locale: new("zh")}))(t).Department, "ops")
	same(t, api.CodeOf(c.As("ana").ChangePassword(ctx, api.PasswordChange{Current: "wrong"})), api.Forbidden)
}
