package tests_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/outside/mail"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestEachMailIsSentOnceByAnyNumberOfNodes(t *testing.T) {
	t.Parallel()
	onEachLog(t, func(t *testing.T, configs []engine.Config) {
		const requests = 20
		server := testservers.SMTP(t, testservers.SMTPOptions{})
		var nodes []Node
		for _, config := range configs {
			config.Mail = mail.Config{SMTP: "smtp://" + server.Address, From: "f@x.example", PublicURL: "https://x.example"}
			config.OutboxLease = leaseThatOutlastsStalls
			nodes = append(nodes, Open(t, config))
		}
		Must(nodes[0].PutUser(t.Context(), "ana", api.PutUser{Email: new("ana@x.example")}))
		nodes[0].Deploy("d", Chain(Task("a", "ana")))
		InParallel(t, requests, func(i int) error {
			return Failure(nodes[i%len(nodes)].StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"}))
		})
		ids := map[string]int{}
		for _, delivery := range AwaitMail(t, nodes[len(nodes)-1].Service, Exactly(requests, api.DeliveryDelivered)) {
			ids["<"+delivery.ID+"@x.example>"]++
		}
		for _, got := range server.Mails() {
			ids[got.ID]--
		}
		for id, missing := range ids {
			if missing != 0 {
				t.Errorf("%s came %d times", id, 1-missing)
			}
		}
	})
}
