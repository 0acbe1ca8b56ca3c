// Command embedding runs an expense claim on an engine inside the program.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/model"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	data, err := os.MkdirTemp("", "claims-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(data)

	paid := make(chan api.Job, 1)
	claim := flow.Define("claim",
		flow.If("amount > 100", flow.Task("review", flow.Groups("finance"))),
		flow.Service("pay", map[string]model.Expression{"cents": "amount * 100"},
			func(_ context.Context, job api.Job) (model.Variables, error) {
				paid <- job
				return nil, nil
			}).Backoff("30s"),
	).Inputs(flow.Money("amount", "EUR"))
	engine, err := flowledger.Open(flowledger.Config{Data: data, Definitions: []flow.Definition{claim}})
	if err != nil {
		return err
	}
	defer engine.Close()

	lin, ana := engine.As("", "lin"), engine.As("", "ana", "finance")
	if _, err := lin.StartInstance(ctx,
		api.StartInstance{DefinitionID: "claim", Variables: model.Variables{"amount": 250}}); err != nil {
		return err
	}
	inbox, err := ana.Inbox(ctx, api.InboxQuery{})
	if err != nil {
		return err
	}
	for _, item := range inbox.Items {
		fmt.Println("ana approves the claim of", item.Starter)
		if _, err := ana.Finish(ctx, item.ID, api.Finish{Comment: "receipts seen"}); err != nil {
			return err
		}
	}
	fmt.Println("paid", (<-paid).Inputs["cents"], "cents")
	return nil
}
