package client_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func mail(t *testing.T, s *site) {
	const address = "reader@office.example"
	ctx := t.Context()
	must(s.root.PutUser(ctx, "reader", api.PutUser{Email: new(address)}))(t)
	same(t, must(s.root.Mail(ctx))(t).On, true)
	same(t, must(s.root.TestMail(ctx, api.TestMail{User: "reader"}))(t), api.MailTest{Address: address})

	s.deploy(t, "mailed", `{"id":"read","type":"task","candidate":{"userIds":["reader"]}}`)
	run := must(s.root.StartInstance(ctx, api.StartInstance{DefinitionID: "mailed"}))(t)
	sent := enginetest.AwaitMail(t, s.root, func(all []api.NoticeDelivery) bool {
		return len(all) > 0 && all[0].InstanceID == run.ID && all[0].Status == api.DeliveryDelivered
	})[0]
	must(s.root.RetryMailDelivery(ctx, sent.ID))(t)
	mails := s.mail.Await(address, 3)
	same(t, mails[2].ID, mails[1].ID)
	same(t, must(s.root.As("reader").PatchMe(ctx, api.PatchMe{Mail: new(false)}))(t).Mail, false)
}
