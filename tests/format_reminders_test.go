package tests_test

import (
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordReminders leaves a request whose task has a reminder set, and whose starter has sent one.
func recordReminders(n Node) {
	ctx, lin := n.T.Context(), n.As("", "lin")
	review := Task("review")
	review.Remind = &model.Remind{Every: "P36500D", Times: 1}
	n.Deploy("reminded", Chain(review))
	run := Must(lin.StartInstance(ctx, api.StartInstance{DefinitionID: "reminded"}))
	Must(lin.RemindInstance(ctx, run.ID))
}

// recordCopy leaves a request that has passed a copy node.
func recordCopy(n Node) {
	n.Deploy("memo", Chain(model.Node{ID: "tell", Type: model.Copy, CC: model.Rules{{GroupIDs: []string{"hr"}}}}))
	Equal(n.T, n.Begin("memo").Status, api.StatusCompleted)
}
