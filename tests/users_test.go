package tests

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/web/gate"
)

func (n node) signIn(user, password, from string) (api.Token, error) {
	return n.Gate().Login(n.t.Context(), "", api.Login{User: user, Password: password}, from)
}

func TestDisablingEndsSignInsForGoodAndTokensIfAsked(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	n, ctx := open(t, engine.Config{}), t.Context()
	must(n.PutUser(ctx, "ana", api.PutUser{Password: "right"}))
	must(n.PutUser(ctx, "bo", api.PutUser{}))
	signIn := must(n.signIn("ana", "right", "")).Token
	token := must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).Token
	others := must(n.CreateToken(ctx, api.CreateToken{User: "bo"})).Token
	must(n.PutUser(ctx, "ana", api.PutUser{Disabled: true}))
	refused(t, failure(n.bearer(token)), api.Unauthenticated)
	refused(t, failure(n.PutUser(ctx, "ana", api.PutUser{RevokeTokens: true, IfMatch: "1"})), api.Stale)
	must(n.PutUser(ctx, "ana", api.PutUser{}))
	refused(t, failure(n.bearer(signIn)), api.Unauthenticated)
	must(n.bearer(must(n.signIn("ana", "right", "")).Token))
	must(n.bearer(token))

	must(n.PutUser(ctx, "ana", api.PutUser{Disabled: true, RevokeTokens: true}))
	must(n.PutUser(ctx, "ana", api.PutUser{}))
	refused(t, failure(n.bearer(token)), api.Unauthenticated)
	must(n.bearer(others))
}

// remote is the root's client of a node.
func (n node) remote() (*client.Client, string) {
	server := httptest.NewServer(n.Handler())
	n.t.Cleanup(server.Close)
	return must(client.New(client.Config{Server: server.URL, Token: "root"})), server.URL
}

func TestAUsersETagGuardsEveryChange(t *testing.T) {
	root, url := open(t, engine.Config{AdminToken: "root"}).remote()
	ctx := t.Context()
	refused(t, failure(root.PutUser(ctx, "ana", api.PutUser{IfMatch: "*"})), api.Stale)
	etag := "0"
	for _, put := range []api.PutUser{{}, {Password: "right"}, {Disabled: true}, {}} {
		put.IfMatch = etag
		etag = must(root.PutUser(ctx, "ana", put)).ETag
		refused(t, failure(root.PutUser(ctx, "ana", put)), api.Stale)
		equal(t, must(root.User(ctx, "ana")).ETag, etag)
		equal(t, must(root.Users(ctx, api.UserQuery{})).Items[0].ETag, etag)
	}
	for _, method := range []string{http.MethodGet, http.MethodPut} {
		body := map[string]string{http.MethodPut: `{"id": "ana", "etag": "1"}`}[method]
		request := must(http.NewRequestWithContext(ctx, method, url+"/v1/users/ana", strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer root")
		answer := must(http.DefaultClient.Do(request))
		ok(t, answer.Body.Close())
		equal(t, answer.Header.Get("ETag"), `"`+etag+`"`)
	}
}

func TestWhatWasDoneInAnothersNameIsFound(t *testing.T) {
	n, ctx := open(t, engine.Config{AdminToken: "root"}), t.Context()
	n.deploy("d", chain(task("a")))
	must(n.PutUser(ctx, "ada", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := must(n.CreateToken(ctx, api.CreateToken{User: "ada"})).Token
	startFor := func(user string) {
		must(n.As("", "bo").StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
		person := must(n.Gate().Admit(ctx, gate.Credentials{Token: token, User: user}))
		must(person.StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
	}
	startFor("mia")
	root, _ := n.remote()
	query, actorOf := api.EventQuery{Via: "ada", Type: "InstanceStarted"}, func(e api.Event) string { return e.Actor }
	equal(t, pluck(must(root.Events(ctx, query)).Items, actorOf), []string{"mia"})
	equal(t, n.feed(api.EventQuery{Via: "ada", Actor: "bo"}), nil)

	var followed []string
	following, stop := context.WithCancel(ctx)
	defer stop()
	err := root.FollowEvents(following, query, func(e api.Event) error {
		followed = append(followed, e.Actor)
		if len(followed) == 1 {
			startFor("lin")
		} else {
			stop()
		}
		return nil
	})
	equal(t, errors.Is(err, context.Canceled), true)
	equal(t, followed, []string{"mia", "lin"})
}

func TestAMistypedEventTypeIsRefusedWithTheNearest(t *testing.T) {
	n := open(t, engine.Config{})
	for typed, cure := range map[string]string{
		"WorkItemFinshed": `did you mean "WorkItemFinished"?`, "usersaved": `did you mean "UserSaved"?`, "x": "the types are",
	} {
		query := api.EventQuery{Type: typed}
		for _, err := range []error{failure(n.Events(t.Context(), query)), n.FollowEvents(t.Context(), query, nil)} {
			if detail := refusalOf(t, err, api.InvalidRequest).Detail; !strings.Contains(detail, cure) {
				t.Error(detail)
			}
		}
	}
}

func TestBehindATrustedProxyAGuesserLocksOutOnlyThemselves(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	n := open(t, engine.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	must(n.PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
	send := func(path, password, forwardedFor string) int {
		body, media := fmt.Sprintf(`{"user": "ana", "password": %q}`, password), "application/json"
		if path == "/sign-in" {
			body, media = "user=ana&password="+password, "application/x-www-form-urlencoded"
		}
		request, answer := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
		request.RemoteAddr = "10.0.0.1:5"
		request.Header = http.Header{"X-Forwarded-For": {forwardedFor}, "Content-Type": {media}}
		n.Handler().ServeHTTP(answer, request)
		return answer.Code
	}
	for i := range 5 {
		path := []string{"/v1/login", "/sign-in"}[i%2]
		equal(t, send(path, "wrong", fmt.Sprintf("203.0.113.%d, 192.0.2.1", i)), http.StatusUnauthorized)
	}
	equal(t, send("/v1/login", "right", "192.0.2.1"), http.StatusTooManyRequests)
	equal(t, send("/sign-in", "right", "192.0.2.1"), http.StatusTooManyRequests)
	equal(t, send("/v1/login", "right", "192.0.2.2"), http.StatusCreated)
	equal(t, send("/sign-in", "right", "192.0.2.2"), http.StatusSeeOther)
}

func TestWrongPasswordsAreCountedAcrossNodesAndWriteNoEvent(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	c := newCluster(t, 3)
	must(c.nodes[0].PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
	refused(t, failure(c.nodes[0].signIn("ana", "wrong", "192.0.2.1")), api.Unauthenticated)
	must(c.nodes[1].signIn("ana", "right", "192.0.2.1"))
	head := must(c.log.Head(t.Context()))
	for i := range 5 {
		refused(t, failure(c.nodes[i%2].signIn("ana", "wrong", "192.0.2.1")), api.Unauthenticated)
	}
	refused(t, failure(c.nodes[2].signIn("ana", "right", "192.0.2.1")), api.TooManyRequests)
	equal(t, must(c.log.Head(t.Context())), head)
	must(c.nodes[2].signIn("ana", "right", "192.0.2.2"))
}

func TestWithoutRedisPeopleSignInAndEachNodeCounts(t *testing.T) {
	redis := testservers.Redis(t)
	n := open(t, engine.Config{Views: redis.URL})
	must(n.PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
	for i := range 5 {
		if i == 2 {
			redis.Kill()
		}
		refused(t, failure(n.signIn("ana", "wrong", "192.0.2.1")), api.Unauthenticated)
	}
	refused(t, failure(n.signIn("ana", "right", "192.0.2.1")), api.TooManyRequests)
	must(n.bearer(must(n.signIn("ana", "right", "192.0.2.2")).Token))
}
