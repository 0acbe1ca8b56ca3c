package scim

import (
	"net/http"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// The names of schemas, and what those of messages begin with.
const (
	core             = "urn:ietf:params:scim:schemas:core:2.0:"
	userSchema       = core + "User"
	groupSchema      = core + "Group"
	enterpriseSchema = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"
	messages         = "urn:ietf:params:scim:api:messages:2.0:"
)

// header is what all resources have.
type header struct {
	Schemas    []string `json:"schemas"`
	ID         string   `json:"id,omitempty"`
	ExternalID string   `json:"externalId,omitempty"`
	Meta       meta     `json:"meta"`
}

type meta struct {
	ResourceType string `json:"resourceType"`
	Location     string `json:"location"`
}

func (c *call) header(resourceType, id string) header {
	return header{
		Schemas: []string{core + resourceType}, ID: id, Meta: meta{resourceType, c.location(resourceType+"s", id)},
	}
}

type attribute struct {
	Name            string      `json:"name"`
	Type            string      `json:"type"`
	Description     string      `json:"description,omitempty"`
	MultiValued     bool        `json:"multiValued"`
	Required        bool        `json:"required"`
	CaseExact       bool        `json:"caseExact"`
	Mutability      string      `json:"mutability"`
	Returned        string      `json:"returned"`
	Uniqueness      string      `json:"uniqueness"`
	CanonicalValues []string    `json:"canonicalValues,omitempty"`
	ReferenceTypes  []string    `json:"referenceTypes,omitempty"`
	SubAttributes   []attribute `json:"subAttributes,omitempty"`
}

func simple(kind, name string) attribute {
	return attribute{Name: name, Type: kind, Mutability: "readWrite", Returned: "default", Uniqueness: "none"}
}

func text(name string) attribute { return simple("string", name) }

func object(name string, parts ...attribute) attribute {
	a := simple("complex", name)
	a.SubAttributes = parts
	return a
}

// pointer is an attribute that leads to another resource.
func pointer(name, resourceType string) attribute {
	value, address := text("value"), simple("reference", "$ref")
	value.CaseExact, address.ReferenceTypes = true, []string{resourceType}
	return object(name, value, address)
}

func (a attribute) many() attribute                  { a.MultiValued = true; return a }
func (a attribute) readOnly() attribute              { a.Mutability = "readOnly"; return a }
func (a attribute) key() attribute                   { a.Required, a.Uniqueness = true, "server"; return a }
func (a attribute) oneOf(values ...string) attribute { a.CanonicalValues = values; return a }

type schema struct {
	header
	Name       string      `json:"name"`
	Attributes []attribute `json:"attributes"`
}

func (c *call) getSchemas() error {
	return sendOneOrAll(c, []schema{
		{
			c.header("Schema", userSchema), "User",
			[]attribute{
				text("userName").key(),
				text("displayName"), object("name", text("formatted"), text("givenName"), text("familyName")),
				object("emails", text("value"), text("type").oneOf("work"), simple("boolean", "primary")).many(),
				simple("boolean", "active"), text("title"), text("locale"), text("preferredLanguage"),
				pointer("groups", "Group").many().readOnly(),
			},
		},
		{
			c.header("Schema", enterpriseSchema), "EnterpriseUser",
			[]attribute{
				text("employeeNumber"),
				text("costCenter"), text("organization"), text("division"), text("department"), pointer("manager", "User"),
			},
		},
		{c.header("Schema", groupSchema), "Group", []attribute{text("displayName").key(), pointer("members", "User").many()}},
	})
}

type resourceType struct {
	header
	Name       string      `json:"name"`
	Endpoint   string      `json:"endpoint"`
	Schema     string      `json:"schema"`
	Extensions []extension `json:"schemaExtensions,omitempty"`
}

type extension struct {
	Schema   string `json:"schema"`
	Required bool   `json:"required"`
}

func (c *call) getResourceTypes() error {
	return sendOneOrAll(c, []resourceType{
		{c.header("ResourceType", "User"), "User", "/Users", userSchema, []extension{{Schema: enterpriseSchema}}},
		{c.header("ResourceType", "Group"), "Group", "/Groups", groupSchema, nil},
	})
}

func (h header) id() string { return h.ID }

func sendOneOrAll[T interface{ id() string }](c *call, all []T) error {
	if c.id() == "" {
		send(c, http.StatusOK, newPage(all, 1, len(all)))
		return nil
	}
	at := slices.IndexFunc(all, func(one T) bool { return strings.EqualFold(one.id(), c.id()) })
	if at < 0 {
		return api.NotFound.Errorf("there is nothing called %.200q here", c.id())
	}
	send(c, http.StatusOK, all[at])
	return nil
}

type config struct {
	header
	Patch feature `json:"patch"`
	Bulk  struct {
		feature
		MaxOperations  int `json:"maxOperations"`
		MaxPayloadSize int `json:"maxPayloadSize"`
	} `json:"bulk"`
	Filter struct {
		feature
		MaxResults int `json:"maxResults"`
	} `json:"filter"`
	ChangePassword feature                `json:"changePassword"`
	Sort           feature                `json:"sort"`
	ETag           feature                `json:"etag"`
	Schemes        []authenticationScheme `json:"authenticationSchemes"`
}

type feature struct {
	Supported bool `json:"supported"`
}

type authenticationScheme struct {
	Type        string `json:"type"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (c *call) getConfig() error {
	const name = "ServiceProviderConfig"
	answer := config{
		header: header{Schemas: []string{core + name}, Meta: meta{name, c.base + "/" + name}}, Patch: feature{true},
		Schemes: []authenticationScheme{{"oauthbearertoken", "Bearer token", "The API token of an admin"}},
	}
	answer.Filter.Supported, answer.Filter.MaxResults = true, maxResults
	send(c, http.StatusOK, answer)
	return nil
}
