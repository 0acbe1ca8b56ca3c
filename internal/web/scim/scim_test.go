package scim_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// provider calls an engine as an identity provider does.
type provider struct {
	Node
	token string
}

func newProvider(t *testing.T) provider {
	return provider{Open(t, engine.Config{AdminToken: RootToken}), RootToken}
}

const enterprise = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"

// send checks the answer's status and that it holds some texts. In a body, EXT stands for the extension's name.
func (p provider) send(request, body string, status int, texts ...string) string {
	p.T.Helper()
	method, path, _ := strings.Cut(request, " ")
	outgoing := httptest.NewRequest(method, "/scim/v2"+path,
		strings.NewReader(strings.ReplaceAll(body, "EXT", enterprise)))
	outgoing.Header.Set("Authorization", "Bearer "+p.token)
	answer := httptest.NewRecorder()
	p.Handler().ServeHTTP(answer, outgoing)
	if answer.Code != status {
		p.T.Fatalf("%s %s answers %d %s", request, body, answer.Code, answer.Body)
	}
	for _, text := range texts {
		Contains(p.T, answer.Body.String(), text)
	}
	return answer.Body.String()
}

func (p provider) patch(path, operations string) {
	p.T.Helper()
	p.send("PATCH "+path, `{"Operations":[`+operations+`]}`, http.StatusOK)
}

// list gives the total, then the ids on the page.
func (p provider) list(path, filter, more string) string {
	p.T.Helper()
	var page struct {
		TotalResults int
		Resources    []struct{ ID string }
	}
	OK(p.T, json.Unmarshal([]byte(p.send("GET "+path+"?filter="+url.QueryEscape(filter)+more, "", http.StatusOK)), &page))
	shown := []string{fmt.Sprint(page.TotalResults, ":")}
	for _, resource := range page.Resources {
		shown = append(shown, resource.ID)
	}
	return strings.Join(shown, " ")
}

func (p provider) user(id string) api.User { return Must(p.User(p.T.Context(), id)) }

func (p provider) members(group string) []string {
	return Pluck(Must(p.Users(p.T.Context(), api.UserQuery{Group: group})).Items, func(u api.User) string { return u.ID })
}

func TestAnOutsideTesterFindsNoFault(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(newProvider(t).Handler())
	defer server.Close()
	results := testservers.CheckSCIM(t, server.URL+"/scim/v2", RootToken)
	for _, result := range results {
		if !strings.HasPrefix(result, "SUCCESS") {
			t.Error(result)
		}
	}
	if len(results) < 80 {
		t.Errorf("only %d checks ran", len(results))
	}
}

func TestUsersFollowEntraID(t *testing.T) {
	p := newProvider(t)
	Must(p.PutDepartment(t.Context(), "ops", api.PutDepartment{Name: "Operations"}))
	p.send("POST /Users", `{"userName":"lin@x.test","externalId":"E1","active":true,"roles":[{"value":"admin"}],
		"emails":[{"type":"home","value":"h@x.test"},{"type":"work","value":"w@x.test"}],"phoneNumbers":[{"value":"1"}],
		"name":{"givenName":"Lin","familyName":"Wei"},"urn:x:other:2.0:User":{"title":"no"},
		"EXT":{"department":"operations","costCenter":"CC1"}}`, http.StatusCreated, `"department":"operations"`)
	lin := p.user("lin@x.test")
	Equal(t, []string{lin.Name, lin.Email, lin.Department}, []string{"Lin Wei", "w@x.test", "ops"})
	Equal(t, lin.Attributes, model.Variables{"costCenter": "CC1"})
	Equal(t, lin.Roles, nil)
	p.send("POST /Users", `{"userName":"LIN@x.test"}`, http.StatusConflict, "uniqueness")

	const path = "/Users/lin@x.test"
	p.patch(path, `{"op":"Replace","path":"emails[type eq \"work\"].value","value":"new@x.test"},
		{"op":"Add","path":"emails[type eq \"home\"].value","value":"home@x.test"},
		{"op":"Add","path":"addresses[type eq \"work\"].locality","value":"Oslo"},
		{"op":"Replace","path":"name.familyName","value":"Chen"},{"op":"Replace","path":"userName","value":"chen@x.test"},
		{"op":"Replace","path":"active","value":"False"},{"op":"Add","path":"preferredLanguage","value":"zh-CN"},
		{"op":"replace","value":{"name.givenName":"Li","EXT:department":"R&D/Labs"}}`)
	lin = p.user("lin@x.test")
	Equal(t, fmt.Sprintln(lin.Name, lin.Email, lin.Department, lin.Locale, lin.Disabled),
		"Li Chen new@x.test R&D-Labs zh-CN true\n")
	Equal(t, p.list("/Users", `userName eq "Chen@x.test"`, ""), "1: lin@x.test")
	p.send("POST /Users", `{"userName":"lin@x.test"}`, http.StatusCreated, `"id":"lin@x.test-2"`)

	for _, step := range [][2]string{
		{`{"op":"Add","path":"EXT:manager","value":"mia"}`, "mia"},
		{`{"op":"Add","path":"manager","value":[{"$ref":"/Users/max","value":"max"}]}`, "max"},
		{`{"op":"Replace","path":"EXT:manager.value","value":"ada"}`, "ada"},
		{`{"op":"Remove","path":"EXT:manager"}`, ""},
	} {
		p.patch(path, step[0])
		Equal(t, p.user("lin@x.test").Manager, step[1])
	}
}

func TestUsersFollowOktaAndKeepWhatItDoesNotSend(t *testing.T) {
	p := newProvider(t)
	Must(p.PutUser(t.Context(), "lin", api.PutUser{
		Roles: []api.Role{api.RoleDesigner}, Manager: "mia", Department: new("ops"), Attributes: model.Variables{"grade": 7},
	}))
	const whole = `{"id":"lin","userName":"lin","name":{"givenName":"伟","familyName":"林"},"password":"1mz050nq",
		"emails":[{"primary":true,"value":"lin@x.test"}],"groups":[],"active":true,"meta":{"resourceType":"User"}}`
	p.send("PUT /Users/lin", whole, http.StatusOK)
	lin := p.user("lin")
	Equal(t, fmt.Sprintln(lin.Name, lin.Manager, lin.Department, lin.Roles, lin.Attributes),
		"林伟 mia ops [designer] map[grade:7]\n")
	p.send("PUT /Users/lin", whole, http.StatusOK)
	Equal(t, p.user("lin").ETag, lin.ETag)
	Refused(t, Failure(p.Gate().Login(t.Context(), "", api.Login{User: "lin", Password: "1mz050nq"}, "")),
		api.Unauthenticated)
	p.patch("/Users/lin", `{"op":"replace","value":{"active":false}}`)
	p.patch("/Users/lin", `{"op":"remove","path":"active"}`)
	Equal(t, p.user("lin").Disabled, true)
}

func TestAPatchIsTakenWholeOrNotAtAll(t *testing.T) {
	p := newProvider(t)
	p.send("POST /Users", `{"userName":"lin"}`, http.StatusCreated)
	p.send("POST /Groups", `{"displayName":"hr"}`, http.StatusCreated)
	before := len(p.Feed(api.EventQuery{}))
	for wrong, kind := range map[string]string{
		`{"op":"add","path":"emails","value":[{"value":"no address"}]}`: "invalidValue",
		`{"op":"add","path":"active","value":"perhaps"}`:                "invalidValue",
		`{"op":"add","path":"a[","value":1}`:                            "invalidPath",
		`{"op":"move"}`:                                                 "invalidSyntax", `{"op":"remove"}`: "noTarget",
	} {
		p.send("PATCH /Users/lin", `{"Operations":[{"op":"add","path":"department","value":"new"},`+wrong+`]}`,
			http.StatusBadRequest, kind)
	}
	p.send("PATCH /Groups/hr",
		`{"Operations":[{"op":"add","path":"members","value":[{"value":"lin"},{"value":"who"}]}]}`, http.StatusBadRequest,
		"no user")
	Equal(t, len(p.Feed(api.EventQuery{})), before)
}

func TestDeletingDisablesAndANameGivenOutAgainInheritsNoRights(t *testing.T) {
	p, ctx := newProvider(t), t.Context()
	Must(p.PutUser(ctx, "lin", api.PutUser{Roles: []api.Role{api.RoleAdmin}, Groups: []string{"pay"}, Password: "old"}))
	old := provider{p.Node, Must(p.CreateToken(ctx, api.CreateToken{User: "lin"})).Token}
	p.send("DELETE /Users/lin", "", http.StatusNoContent)
	Equal(t, p.user("lin").Disabled, true)
	p.send("GET /Users/lin", "", http.StatusNotFound)
	p.send("GET /Groups/pay", "", http.StatusOK, `"members":[]`)
	Equal(t, p.list("/Users", "", "")+p.list("/Users", `userName eq "lin"`, ""), "0:0:")

	p.send("POST /Users", `{"userName":"lin"}`, http.StatusCreated, `"id":"lin"`, `"active":true`)
	Equal(t, len(p.user("lin").Roles)+len(p.user("lin").Groups), 0)
	old.send("GET /Users", "", http.StatusUnauthorized)
	Refused(t, Failure(p.Gate().Login(ctx, "", api.Login{User: "lin", Password: "old"}, "")), api.Unauthenticated)
}

func TestGroupsFollowEntraIDAndOkta(t *testing.T) {
	p := newProvider(t)
	for _, id := range []string{"a", "b", "c"} {
		Must(p.PutUser(t.Context(), id, api.PutUser{Groups: []string{"all"}}))
	}
	p.send("POST /Groups", `{"displayName":"pay","externalId":"G1","members":[]}`, http.StatusCreated)
	p.send("POST /Groups", `{"displayName":"All"}`, http.StatusConflict)
	for _, step := range [][2]string{
		{`{"op":"Add","path":"members","value":[{"$ref":null,"value":"a"},{"value":"b"},{"value":"c"}]}`, "a b c"},
		{`{"op":"Remove","path":"members","value":[{"$ref":null,"value":"a"}]}`, "b c"},
		{`{"op":"remove","path":"members[value eq \"b\"]"},{"op":"add","path":"members","value":[{"value":"a"}]}`, "a c"},
		{`{"op":"replace","value":{"id":"pay","displayName":"Payments"}}`, "a c"},
		{`{"op":"replace","path":"members","value":[{"value":"b","display":"B"},{"value":"c"}]}`, "b c"},
		{`{"op":"remove","path":"members[value eq \"b\" or value eq \"x\"]"}`, "c"},
		{`{"op":"remove","path":"members"}`, ""},
	} {
		p.patch("/Groups/pay", step[0])
		Equal(t, p.members("pay"), strings.Fields(step[1]))
	}
	Equal(t, p.list("/Groups", `displayName eq "payments"`, "&excludedAttributes=members"), "1: pay")
	Equal(t, p.list("/Groups", `members[value eq "a"]`, ""), "1: all")
	p.send("PUT /Groups/pay", `{"displayName":"Payments","members":[{"value":"a"}]}`, http.StatusOK)
	p.send("DELETE /Groups/pay", "", http.StatusNoContent)
	Equal(t, Must(p.Groups(t.Context(), api.Paging{})).Items, []api.Group{{ID: "all", Members: 3}})
}

func TestListsAreFilteredAndPaged(t *testing.T) {
	p := newProvider(t)
	p.send("POST /Users",
		`{"userName":"a","externalId":"X","emails":[{"value":"a@x.test"}],"EXT":{"manager":{"value":"b"}}}`,
		http.StatusCreated)
	p.send("POST /Users", `{"userName":"b","displayName":"林 \"Bo\"","active":false}`, http.StatusCreated)
	p.send("POST /Users", `{"userName":"corp\\c","title":"Clerk"}`, http.StatusCreated)
	for filter, want := range map[string]string{
		`externalId eq "X"`: "1: a", `externalId eq "x"`: "0:", `emails[type eq "work"].value eq "A@x.test"`: "1: a",
		`id eq "a" and manager eq "b"`: "1: a", enterprise + `:manager.value pr`: "1: a", `active eq false`: "1: b",
		`displayName co "林 \"bo"`: "1: b", `USERNAME Eq "corp\\c"`: `1: corp\c`,
		`userName eq "a" or (title sw "cl" and not (active eq false))`: `2: a corp\c`, `userName gt "a"`: `2: b corp\c`,
	} {
		Equal(t, filter+" "+p.list("/Users", filter, ""), filter+" "+want)
	}
	Equal(t, p.list("/Users", "", "&startIndex=2&count=1"), "3: b")
	Equal(t, p.list("/Users", "", "&startIndex=9")+p.list("/Users", "", "&count=0"), "3:3:")
	for _, wrong := range []string{
		`userName is "a"`, `nickName eq "a"`, strings.Repeat("(", 60) + "a", strings.Repeat("(", 9999),
	} {
		p.send("GET /Users?filter="+url.QueryEscape(wrong), "", http.StatusBadRequest, "invalidFilter")
	}
}
