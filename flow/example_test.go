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
	).Inputs(flow.Money("amount", "EUR"))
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

func ExampleDefinition_Inputs() {
	claim := flow.Define("claim",
		flow.Task("review", flow.Groups("finance")).Form(model.Form{Edit: []string{"lines"}}),
		flow.Task("pay", flow.Groups("cashiers")),
	).Inputs(
		flow.Table("lines", flow.Choice("kind", "travel", "meals"), flow.Money("amount", "EUR")),
		model.Field{Name: "total", Type: model.TypeDecimal, Unit: "EUR", Value: "sum(lines, .amount)"},
	).Check(model.Check{Rule: "total <= 5000", Message: "Use a purchase request.", Field: "total"}).
		Title(`"Claim of " + text(total)`).WithdrawUntil("pay")

	m := claim.Model
	fmt.Println(m.Inputs[0].Fields.All()[0].Options.All()[1].Value, m.Nodes[1].Form.Edit, m.Nodes[2].Form)
	fmt.Println(m.Checks[0].Rule, m.Title, m.WithdrawUntil)
	// Output:
	// meals [lines] <nil>
	// total <= 5000 "Claim of " + text(total) pay
}
