package tests_test

import (
	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

// recordDirectory writes the events of profiles, departments, single sign-on and SCIM.
func recordDirectory(n Node) {
	ctx := n.T.Context()
	Must(n.PutDepartment(ctx, "closed", api.PutDepartment{Name: "Closed", Head: "ana"}))
	OK(n.T, n.DeleteDepartment(ctx, "closed"))
	Must(n.PutUser(ctx, "pat", api.PutUser{
		Password: "sample password", Email: new("pat@example.com"), Locale: new("zh"), Department: new("stores"),
		Attributes: model.Variables{"grade": 7},
	}))
	Must(n.CreateToken(ctx, api.CreateToken{User: "pat", ExpiresAt: new(sampleTime.AddDate(1, 0, 0))}))
	signIn, _, err := n.Gate().SignOn(ctx, "", directory.Claims{
		Identity: events.IdentityLinked{Issuer: "https://id.example.com", Subject: "1"}, User: "pat", Vouched: true,
	})
	OK(n.T, err)
	pat := Must(n.Gate().Admit(ctx, gate.Credentials{Token: signIn.Token}))
	OK(n.T, pat.ChangePassword(ctx, api.PasswordChange{Current: "sample password", New: "another password"}))

	scim := n.Service.(gate.Provisioner)
	Must(scim.ProvisionUser(ctx, "pat", func(p *directory.Person) error { p.Provisioned.ExternalID = "P1"; return nil }))
	Must(scim.ProvisionGroup(ctx, "", func(g *directory.GroupChange) error { g.Name = "gone"; return nil }))
	OK(n.T, scim.DeprovisionGroup(ctx, "gone"))
}
