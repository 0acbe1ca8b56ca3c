package client_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func erasing(t *testing.T, s *site) {
	c, ctx := s.root, t.Context()
	s.deploy(t, "private", review)
	id := must(c.StartInstance(ctx, api.StartInstance{DefinitionID: "private"}))(t).ID
	must(c.CancelInstance(ctx, id, ""))(t)
	same(t, must(c.PlaceHold(ctx, id, api.PlaceHold{Reason: "dispute"}))(t).InstanceID, id)
	same(t, must(c.Holds(ctx, api.Paging{}))(t).Items[0].Reason, "dispute")
	must(0, c.LiftHold(ctx, id))(t)
	same(t, *must(c.SetRetention(ctx, "private", api.SetRetention{After: "1us", DryRun: true}))(t).Due, 1)
	same(t, must(c.Retention(ctx, "private"))(t).After, "")
	same(t, must(c.EraseInstance(ctx, id, api.Erase{Reason: "asked"}))(t).Instances, 1)

	must(c.PutUser(ctx, "leaver", api.PutUser{Disabled: true}))(t)
	var held bytes.Buffer
	must(0, c.UserData(ctx, "leaver", &held))(t)
	same(t, json.Valid(held.Bytes()), true)
	same(t, must(c.EraseUser(ctx, "leaver", api.EraseUser{Reason: "left"}))(t).Physical, true)
}
