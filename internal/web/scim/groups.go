package scim

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

type group struct {
	header
	DisplayName string      `json:"displayName"`
	Members     []reference `json:"members,omitzero"`
}

// members leaves out those who have been deleted.
func (c *call) members(group string) ([]string, error) {
	ids, err := c.session.FindAccounts(c.ctx, directory.ByGroup, group)
	if err != nil {
		return nil, err
	}
	persons, err := c.session.Accounts(c.ctx, ids)
	ids = ids[:0]
	for _, p := range persons {
		ids = append(ids, p.ID)
	}
	return ids, err
}

func (c *call) groupOf(g directory.Group, s selection) (group, error) {
	resource := group{header: c.header("Group", g.ID), DisplayName: g.DisplayName()}
	resource.ExternalID = g.ExternalID
	if !s.includes("members/") {
		return resource, nil
	}
	members, err := c.members(g.ID)
	resource.Members = c.references("Users", members...)
	return resource, err
}

func (c *call) sendGroup(g directory.Group) error {
	resource, err := c.groupOf(g, c.selection())
	if err != nil {
		return err
	}
	return sendResource(c, resource, resource.Meta.Location)
}

func (c *call) getGroup() error {
	found, err := c.session.ProvisionedGroup(c.ctx, c.id())
	if err != nil {
		return err
	}
	return c.sendGroup(found)
}

// putGroup creates or replaces one.
func (c *call) putGroup() error {
	steps, err := c.readResource()
	if err != nil {
		return err
	}
	changed, err := c.session.ProvisionGroup(c.ctx, c.id(), func(change *directory.GroupChange) error {
		change.Name, change.ExternalID, change.Exactly = "", "", true
		return c.applyToGroup(change, steps)
	})
	if err != nil {
		return err
	}
	return c.sendGroup(changed)
}

func (c *call) patchGroup() error {
	steps, err := c.readPatch()
	if err != nil {
		return err
	}
	changed, err := c.session.ProvisionGroup(c.ctx, c.id(), func(change *directory.GroupChange) error {
		return c.applyToGroup(change, steps)
	})
	if err != nil {
		return err
	}
	// A large group is filled a few members at a time, and must not be sent back whole for each.
	members, err := c.session.FindAccounts(c.ctx, directory.ByGroup, changed.ID)
	if err != nil {
		return err
	}
	if len(members) > maxResults && len(c.selection().Attributes) == 0 {
		c.writer.WriteHeader(http.StatusNoContent)
		return nil
	}
	return c.sendGroup(changed)
}

func (c *call) applyToGroup(change *directory.GroupChange, steps []step) (err error) {
	for _, s := range steps {
		switch name := leafOf(s.name, s.sub); {
		case name == "displayname" && s.clears():
			err = mutability.Errorf("displayName is required, so it cannot be removed")
		case name == "displayname":
			change.Name, err = textOf(name, s.value)
		case name == "externalid" && s.clears():
			change.ExternalID = ""
		case name == "externalid":
			change.ExternalID, err = textOf(name, s.value)
		case name == "members.value":
			err = c.applyToMembers(change, s)
		}
		if err != nil {
			return err
		}
	}
	if change.Name == "" {
		return api.InvalidRequest.Errorf("displayName is required")
	}
	return nil
}

// applyToMembers takes the members to remove from the path's filter, as Okta sends them, or from the value, as Entra ID
// does. With neither it removes all.
func (c *call) applyToMembers(change *directory.GroupChange, s step) error {
	hasValue := s.value != nil && string(s.value) != "null"
	switch {
	case s.where != nil:
		if err := c.removeMembers(change, s.where); err != nil {
			return err
		}
	case s.op == replace || s.op == remove && !hasValue:
		clear(change.Members)
		change.Exactly = true
	}
	if !hasValue {
		return nil
	}
	elements, err := elementsOf(s.name, s.value)
	for _, member := range elements {
		change.Members[member.Value] = s.op != remove
	}
	return err
}

func (c *call) removeMembers(change *directory.GroupChange, where *condition) error {
	candidates := []string{where.needs["members.value"]}
	if candidates[0] == "" {
		current, err := c.members(c.id())
		if err != nil {
			return err
		}
		candidates = slices.AppendSeq(current, maps.Keys(change.Members))
	}
	for _, id := range candidates {
		if where.holds(record{"members.value": id, "members.type": "User"}.values) {
			change.Members[id] = false
		}
	}
	return nil
}

func (c *call) deleteGroup() error {
	if err := c.session.DeprovisionGroup(c.ctx, c.id()); err != nil {
		return err
	}
	c.writer.WriteHeader(http.StatusNoContent)
	return nil
}

var groups = kind{
	leaves: []leaf{"id", "externalid", "displayname", "members.value"}, find: (*call).findGroups, read: (*call).readGroups,
}

func (c *call) findGroups(wanted *condition) (ids []string, err error) {
	all, err := c.session.ProvisionedGroups(c.ctx)
	if err != nil {
		return nil, err
	}
	for _, g := range all {
		r := record{"id": g.ID, "externalid": g.ExternalID, "displayname": g.DisplayName()}
		holds := wanted.holds(func(name leaf) []string {
			if name != "members.value" || err != nil {
				return r.values(name)
			}
			var members []string
			members, err = c.members(g.ID)
			return members
		})
		if err != nil {
			return nil, err
		}
		if holds {
			ids = append(ids, g.ID)
		}
	}
	return ids, nil
}

func (c *call) readGroups(ids []string, s selection) ([]json.RawMessage, error) {
	var resources []json.RawMessage
	for _, id := range ids {
		found, err := c.session.ProvisionedGroup(c.ctx, id)
		if errors.Is(err, api.NotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		whole, err := c.groupOf(found, s)
		if err != nil {
			return nil, err
		}
		resource, err := render(whole, s)
		if err != nil {
			return nil, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}
