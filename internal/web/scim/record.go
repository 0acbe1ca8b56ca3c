package scim

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// record is a user's attributes, all as text. One that is empty is unassigned.
type record map[leaf]string

var (
	nameLeaves = []leaf{"name.formatted", "name.givenname", "name.familyname"}
	// keptLeaves are stored as they were sent. The user's name and locale are worked out from them.
	keptLeaves       = slices.Concat(nameLeaves, []leaf{"displayname", "locale", "preferredlanguage"})
	coreLeaves       = slices.Concat(keptLeaves, []leaf{"username", "externalid", "emails.value", "title"})
	enterpriseLeaves = []leaf{"employeenumber", "costcenter", "organization", "division", "department", "manager.value"}
	// asAttributes become the user's attributes, where models can read them.
	asAttributes = []string{"title", "employeeNumber", "costCenter", "organization", "division"}
)

// What is kept only so that a client reads back what it wrote.
const (
	// activeRemoved means that it has removed "active", which neither enables nor disables anyone.
	activeRemoved = "activeRemoved"
	// notPrimary means that it has called the one mail address not the primary one.
	notPrimary = "notPrimary"
)

func recordOf(p *directory.Person) record {
	r := record{}
	for _, name := range keptLeaves {
		r[name] = p.Provisioned.Kept[string(name)]
	}
	if p.Name != r.fullName() {
		r["displayname"] = p.Name
	}
	for _, name := range asAttributes {
		r[leafOf(name, "")] = values.Text(p.Attributes[name])
	}
	if p.Provisioned.Kept[activeRemoved] == "" {
		r["active"] = strconv.FormatBool(!p.Disabled)
	}
	r["id"], r["username"], r["externalid"], r["manager.value"] = p.ID, p.UserName(), p.Provisioned.ExternalID, p.Manager
	r["department"] = cmp.Or(p.Provisioned.Department, p.Department)
	if p.Email != "" {
		r["emails.value"], r["emails.type"], r["emails.primary"] = p.Email, "work", strconv.FormatBool(
			p.Provisioned.Kept[notPrimary] == "",
		)
	}
	return r
}

func (r record) fullName() string {
	given, family := r["name.givenname"], r["name.familyname"]
	joined := strings.TrimSpace(given + " " + family)
	if !strings.ContainsFunc(given+family, func(r rune) bool { return !unicode.In(r, unicode.Han, unicode.Hangul) }) {
		joined = family + given
	}
	return cmp.Or(r["displayname"], r["name.formatted"], joined)
}

func (r record) clear(leaves []leaf) {
	for _, name := range leaves {
		r[name] = ""
	}
}

// apply passes over attributes that are not kept here, which providers send unasked.
func (r record) apply(s step) (err error) {
	switch name := leafOf(s.name, s.sub); {
	case s.name == "":
		r.clear(enterpriseLeaves)
	case name == "name":
		return r.applyName(s)
	case name == "emails.value" || name == "manager.value":
		return r.applyElement(s, name)
	case name == "username" && s.clears():
		return mutability.Errorf("userName is required, so it cannot be removed")
	case name != "active" && !slices.Contains(coreLeaves, name) && !slices.Contains(enterpriseLeaves, name):
	case s.clears():
		r[name] = ""
	default:
		r[name], err = textOf(name, s.value)
	}
	return err
}

func (r record) applyName(s step) error {
	if s.clears() {
		r.clear(nameLeaves)
		return nil
	}
	var parts map[string]json.RawMessage
	if json.Unmarshal(s.value, &parts) != nil {
		return api.InvalidRequest.Errorf(`name takes an object like {"givenName": "Ana"}, not %.40s`, s.value)
	}
	for sub, value := range parts {
		if sub == "" {
			continue
		}
		if err := r.apply(step{op: s.op, name: s.name, sub: sub, value: value}); err != nil {
			return err
		}
	}
	return nil
}

// applyElement sets the manager, or the one mail address that is kept: the primary, that for work, or else the first.
func (r record) applyElement(s step, name leaf) error {
	isWork := record{name: r[name], "emails.type": "work", "emails.primary": "true"}
	if s.where != nil && !s.where.holds(isWork.values) {
		return nil
	}
	if s.clears() {
		r[name] = ""
		return nil
	}
	elements, err := elementsOf(s.name, s.value)
	if err != nil {
		return err
	}
	chosen := cmp.Or(first(elements, func(e element) bool { return e.primary() == "true" }),
		first(elements, func(e element) bool { return strings.EqualFold(e.Type, "work") }),
		// One more address, of another type, does not displace the one for work.
		first(elements, func(e element) bool { return s.op != add || r[name] == "" || e.Type == "" }))
	switch {
	case chosen != nil && name == "emails.value" && s.sub == "":
		r[name], r["emails.primary"] = chosen.Value, chosen.primary()
	case chosen != nil:
		r[name] = chosen.Value
	case s.op != add:
		r[name] = ""
	}
	return nil
}

func first(elements []element, fits func(element) bool) *element {
	if at := slices.IndexFunc(elements, fits); at >= 0 {
		return &elements[at]
	}
	return nil
}

func (r record) values(name leaf) []string { return []string{r[name]} }

// writeTo gives a person what differs between their own record and this one.
func (r record) writeTo(p *directory.Person) error {
	before := recordOf(p)
	if r["username"] == "" {
		return api.InvalidRequest.Errorf("userName is required")
	}
	kept := map[string]string{}
	switch strings.ToLower(r["active"]) {
	case "true":
		p.Disabled = false
	case "false":
		p.Disabled = true
	case "":
		kept[activeRemoved] = "true"
	default:
		return api.InvalidRequest.Errorf("active is true or false, not %.40q", r["active"])
	}
	if r["emails.primary"] == "false" {
		kept[notPrimary] = "true"
	}
	for _, name := range keptLeaves {
		if r[name] != "" {
			kept[string(name)] = r[name]
		}
	}
	for _, name := range asAttributes {
		switch key := leafOf(name, ""); {
		case r[key] == before[key]:
		case r[key] == "":
			delete(p.Attributes, name)
		case p.Attributes == nil:
			p.Attributes = model.Variables{name: r[key]}
		default:
			p.Attributes[name] = r[key]
		}
	}
	// A language that people have chosen here lasts until the provider's changes.
	if r.language() != before.language() && directory.IsLocale(r.language()) {
		p.Locale = r.language()
	}
	p.Name, p.Email, p.Manager = r.fullName(), r["emails.value"], r["manager.value"]
	p.Provisioned.UserName, p.Provisioned.ExternalID = r["username"], r["externalid"]
	p.Provisioned.Department, p.Provisioned.Kept = r["department"], kept
	return nil
}

// language is the first of preferredLanguage, which is written like Accept-Language, or else the locale.
func (r record) language() string {
	first, _, _ := strings.Cut(strings.ReplaceAll(r["preferredlanguage"], ";", ","), ",")
	return cmp.Or(first, r["locale"])
}
