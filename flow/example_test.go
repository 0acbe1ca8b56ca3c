package flow_test

import (
	"context"
	"fmt"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/model"
)

func Example() {
	pay := func(context.Context, api.Job) (model.Variables, error) {
		return model.Variables{"paid": true}, nil
	}
	expense := flow.Define("expense",
		flow.Task("review", model.Rule{Expression: "manager(starter)"}),
		flow.If("amount > 1000", flow.Task("audit", flow.Groups("finance"))),
		flow.Service("pay", map[string]model.Expression{"cents": "amount * 100"}, pay),
	)
	for _, line := range expense.Model.Lines {
		fmt.Println(line.From, "->", line.To)
	}
	// Output:
	// start -> review
	// review -> if:1
	// if:1 -> audit
	// audit -> pay
	// if:1 -> pay
	// pay -> end
}
