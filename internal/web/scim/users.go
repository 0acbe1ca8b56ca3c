package scim

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
)

type user struct {
	header
	UserName          string       `json:"userName"`
	DisplayName       string       `json:"displayName,omitempty"`
	Name              personalName `json:"name,omitzero"`
	Emails            []email      `json:"emails,omitempty"`
	Active            *bool        `json:"active,omitempty"`
	Title             string       `json:"title,omitempty"`
	Locale            string       `json:"locale,omitempty"`
	PreferredLanguage string       `json:"preferredLanguage,omitempty"`
	Groups            []reference  `json:"groups,omitempty"`
	Enterprise        enterprise   `json:"urn:ietf:params:scim:schemas:extension:enterprise:2.0:User,omitzero"`
}

type personalName struct {
	Formatted  string `json:"formatted,omitempty"`
	GivenName  string `json:"givenName,omitempty"`
	FamilyName string `json:"familyName,omitempty"`
}

type email struct {
	Value   string `json:"value"`
	Type    string `json:"type"`
	Primary bool   `json:"primary"`
}

type enterprise struct {
	EmployeeNumber string    `json:"employeeNumber,omitempty"`
	CostCenter     string    `json:"costCenter,omitempty"`
	Organization   string    `json:"organization,omitempty"`
	Division       string    `json:"division,omitempty"`
	Department     string    `json:"department,omitempty"`
	Manager        reference `json:"manager,omitzero"`
}

type reference struct {
	Value   string `json:"value"`
	Address string `json:"$ref"`
}

func (c *call) references(endpoint string, ids ...string) []reference {
	references := make([]reference, len(ids))
	for i, id := range ids {
		references[i] = reference{id, c.location(endpoint, id)}
	}
	return references
}

func (c *call) userOf(p *directory.Person) user {
	r := recordOf(p)
	u := user{
		header: c.header("User", p.ID), UserName: r["username"], DisplayName: r["displayname"],
		Name:  personalName{r["name.formatted"], r["name.givenname"], r["name.familyname"]},
		Title: r["title"], Locale: r["locale"], PreferredLanguage: r["preferredlanguage"],
		Groups: c.references("Groups", p.Groups...),
		Enterprise: enterprise{
			EmployeeNumber: r["employeenumber"], CostCenter: r["costcenter"], Organization: r["organization"],
			Division: r["division"], Department: r["department"],
		},
	}
	u.ExternalID = r["externalid"]
	if p.Email != "" {
		u.Emails = []email{{p.Email, "work", r["emails.primary"] == "true"}}
	}
	if r["active"] != "" {
		u.Active = new(!p.Disabled)
	}
	if p.Manager != "" {
		u.Enterprise.Manager = c.references("Users", p.Manager)[0]
	}
	if u.Enterprise != (enterprise{}) {
		u.Schemas = append(u.Schemas, enterpriseSchema)
	}
	return u
}

func (c *call) sendUser(p *directory.Person) error {
	return sendResource(c, c.userOf(p), c.location("Users", p.ID))
}

func (c *call) getUser() error {
	found, err := c.session.Accounts(c.ctx, []string{c.id()})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return directory.UserNotFound(c.id())
	}
	return c.sendUser(found[0])
}

// putUser creates or replaces one. A provider that sends no enterprise extension says nothing of the manager and the
// department, which may come from a staff list, so those stay.
func (c *call) putUser() error {
	steps, err := c.readResource()
	if err != nil {
		return err
	}
	stated := coreLeaves
	if slices.ContainsFunc(steps, mentionsEnterprise) {
		stated = slices.Concat(coreLeaves, enterpriseLeaves)
	}
	return c.changeUser(stated, steps)
}

func mentionsEnterprise(s step) bool {
	return slices.Contains(enterpriseLeaves, leafOf(s.name, s.sub)) ||
		s.name == "schemas" && bytes.Contains(s.value, []byte(enterpriseSchema))
}

func (c *call) patchUser() error {
	steps, err := c.readPatch()
	if err != nil {
		return err
	}
	return c.changeUser(nil, steps)
}

func (c *call) changeUser(cleared []leaf, steps []step) error {
	changed, err := c.session.ProvisionUser(c.ctx, c.id(), func(p *directory.Person) error {
		r := recordOf(p)
		r.clear(cleared)
		for _, s := range steps {
			if err := r.apply(s); err != nil {
				return err
			}
		}
		return r.writeTo(p)
	})
	if err != nil {
		return err
	}
	return c.sendUser(changed)
}

// deleteUser disables them, since their name stays in the history of requests.
func (c *call) deleteUser() error {
	_, err := c.session.ProvisionUser(c.ctx, c.id(), func(p *directory.Person) error {
		p.Disabled, p.Provisioned.Deleted = true, true
		return nil
	})
	if err != nil {
		return err
	}
	c.writer.WriteHeader(http.StatusNoContent)
	return nil
}

var users = kind{
	leaves: slices.Concat(coreLeaves, enterpriseLeaves,
		[]leaf{"id", "active", "emails.type", "emails.primary", "groups.value"}),
	find: (*call).findUsers, read: (*call).readUsers,
}

// indexed are the leaves by which users are found without reading them all, the narrowest first.
var indexed = []struct {
	leaf
	directory.Key
}{
	{
		"username", directory.ByUserName,
	},
	{"externalid", directory.ByExternalID}, {"emails.value", directory.ByEmail}, {"groups.value", directory.ByGroup},
}

func (c *call) candidates(wanted *condition) ([]string, error) {
	if id := wanted.needs["id"]; id != "" {
		return []string{id}, nil
	}
	for _, index := range indexed {
		if value := wanted.needs[index.leaf]; value != "" {
			return c.session.FindAccounts(c.ctx, index.Key, value)
		}
	}
	return c.session.FindAccounts(c.ctx, directory.Everyone, "")
}

func (c *call) findUsers(wanted *condition) ([]string, error) {
	candidates, err := c.candidates(wanted)
	if err != nil || len(wanted.leaves) == 0 {
		return candidates, err
	}
	var ids []string
	for some := range slices.Chunk(candidates, maxResults) {
		persons, err := c.session.Accounts(c.ctx, some)
		if err != nil {
			return nil, err
		}
		for _, p := range persons {
			r := recordOf(p)
			if wanted.holds(func(name leaf) []string {
				if name == "groups.value" {
					return p.Groups
				}
				return r.values(name)
			}) {
				ids = append(ids, p.ID)
			}
		}
	}
	return ids, nil
}

func (c *call) readUsers(ids []string, s selection) ([]json.RawMessage, error) {
	persons, err := c.session.Accounts(c.ctx, ids)
	if err != nil {
		return nil, err
	}
	resources := make([]json.RawMessage, len(persons))
	for i, p := range persons {
		resources[i], err = render(c.userOf(p), s)
		if err != nil {
			return nil, err
		}
	}
	return resources, nil
}
