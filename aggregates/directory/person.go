package directory

import (
	"cmp"
	"maps"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Person is all that is known of a user, but for their password and sign-ins.
type Person struct {
	ID string
	events.UserSaved
	events.ProfileSaved
	// Erased means that what described them is gone, and that nobody has named or enabled them since.
	Erased bool `json:",omitempty"`
	// NoMail means that the user has opted out of mail.
	NoMail bool `json:",omitempty"`
	// Successor stands for the user while they are disabled.
	Successor string `json:",omitempty"`
	// Identity is the account at an identity provider that may sign in as the user.
	Identity    events.IdentityLinked  `json:",omitzero"`
	Provisioned events.UserProvisioned `json:",omitzero"`
}

// Describe folds in a fact, and reports whether it was one that says something of a person.
func (p *Person) Describe(fact events.Fact) bool {
	switch f := fact.(type) {
	case *events.UserSaved:
		p.UserSaved, p.Erased = *f, p.Erased && f.Disabled && f.Name == ""
	case *events.UserErased:
		p.forget(f)
	case *events.ProfileSaved:
		if f.Department != p.Department {
			p.Provisioned.Department = ""
		}
		p.ProfileSaved = *f
	case *events.MailChosen:
		p.NoMail = !f.Mail
	case *events.SuccessorNamed:
		p.Successor = f.Successor
	case *events.IdentityLinked:
		p.Identity = *f
	case *events.UserProvisioned:
		p.Provisioned = *f
	default:
		return false
	}
	return true
}

// Present is the user as callers see them.
func (p *Person) Present(etag string) api.User {
	user := api.User{
		ID: p.ID, Name: cmp.Or(p.Name, p.ID), Manager: p.Manager, Disabled: p.Disabled, ETag: etag,
		Roles: append([]api.Role{}, convert[api.Role](p.Roles)...), Groups: append([]string{}, p.Groups...),
		Email: p.Email, Locale: p.Locale, Department: p.Department, Attributes: model.Variables{},
		Successor: p.Successor, SingleSignOn: p.Identity.Subject != "", Mail: !p.NoMail, Erased: p.Erased,
	}
	maps.Copy(user.Attributes, values.Clone(p.Attributes))
	return user
}

// IDFrom makes an id of a name that another system gave, such as "Sales/North". What is an id already stays as it is.
func IDFrom(name string) string {
	id := []rune(strings.ReplaceAll(strings.Trim(name, "/"), "/", "-"))
	for i, r := range id {
		if unicode.IsControl(r) {
			id[i] = ' '
		}
	}
	return string(id[:min(len(id), values.MaxIDLength)])
}
