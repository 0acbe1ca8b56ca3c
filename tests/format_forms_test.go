package tests_test

import (
	"strings"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordForms leaves a titled request that has been edited and commented on, whose child holds a restricted value.
func recordForms(n Node) {
	ctx, lin := n.T.Context(), n.As("", "lin")
	review, call := Task("review"), Call("archive")
	review.Form, call.InheritVariables = &model.Form{Edit: []string{"price"}}, true
	claim := Chain(review, call)
	claim.Title, claim.WithdrawUntil = `"A claim of " + text(total)`, call.ID
	claim.Inputs = []model.Field{
		{Name: "price", Type: model.TypeDecimal, Min: 0.01},
		{Name: "total", Type: model.TypeDecimal, Value: "price * 3"},
		{Name: "why", Type: model.TypeText, When: "total > 100"},
		{Name: "receipt", Type: model.TypeFile, VisibleTo: model.ListOf[string]()},
	}
	n.Deploy("archive", Activity(Task("file")))
	n.Deploy("edited-claim", claim)
	receipt := Must(lin.UploadFile(ctx, api.Upload{Name: "receipt.txt", Content: strings.NewReader("three chairs")}))
	run := Must(lin.StartInstance(ctx, api.StartInstance{
		DefinitionID: "edited-claim", Variables: model.Variables{"price": 70.1, "why": "chairs", "receipt": receipt.ID},
	}))
	Must(lin.AddComment(ctx, run.ID, api.NewComment{Text: "发票在此", Files: []string{receipt.ID}}))
	Must(n.As("", "ana").Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"price": 0.1}}))
	n.Settled(run.ID)
}
