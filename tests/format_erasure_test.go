package tests_test

import (
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// recordErasures leaves an erased person with their request, a hold, and a retention.
func recordErasures(n Node) {
	ctx := n.T.Context()
	n.Deploy("brief", Chain())
	Must(n.PutUser(ctx, "leaver", api.PutUser{Name: "Lea Ver"}))
	theirs := Must(n.As("", "leaver").StartInstance(ctx, api.StartInstance{DefinitionID: "brief"})).ID
	Must(n.PlaceHold(ctx, theirs, api.PlaceHold{Reason: "a dispute"}))
	OK(n.T, n.LiftHold(ctx, theirs))
	Must(n.PatchUser(ctx, "leaver", api.PatchUser{Disabled: new(true)}))
	Must(n.EraseUser(ctx, "leaver", api.EraseUser{Reason: "asked for", Requests: true}))
	Must(n.PlaceHold(ctx, n.Begin("brief").ID, api.PlaceHold{Reason: "another dispute"}))
	Must(n.SetRetention(ctx, "brief", api.SetRetention{After: "P7Y"}))
}
