package httpapi_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// newMail makes a user with an address, who has been sent a mail.
func (o *office) newMail(t *testing.T, id string) []string {
	must(o.admin.PutUser(t.Context(), id, api.PutUser{Email: new("reader@office.example")}))(t)
	must(o.admin.SaveDraft(t.Context(), enginetest.DraftOf(id+"-m", enginetest.Chain(enginetest.Task("a", id)), true)))(t)
	must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: id + "-m"}))(t)
	made := enginetest.AwaitMail(t, o.admin, func(all []api.NoticeDelivery) bool { return len(all) > 0 })
	return []string{"LETTER_READER", id, "LETTER", made[0].ID}
}
