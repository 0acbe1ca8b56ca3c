package tests_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/web/gate"
)

func logIn(n Node, user, password, from string) (api.Token, error) {
	return n.Gate().Login(n.T.Context(), "", api.Login{User: user, Password: password}, from)
}

func TestDisablingEndsSignInsForGoodAndTokensIfAsked(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "ana", api.PutUser{Password: "right"}))
	Must(n.PutUser(ctx, "bo", api.PutUser{}))
	signIn := Must(logIn(n, "ana", "right", "")).Token
	token := Must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).Token
	others := Must(n.CreateToken(ctx, api.CreateToken{User: "bo"})).Token
	Must(n.PutUser(ctx, "ana", api.PutUser{Disabled: true}))
	Refused(t, Failure(bearer(n, token)), api.Unauthenticated)
	Refused(t, Failure(n.PutUser(ctx, "ana", api.PutUser{RevokeTokens: true, IfMatch: "1"})), api.Stale)
	Must(n.PutUser(ctx, "ana", api.PutUser{}))
	Refused(t, Failure(bearer(n, signIn)), api.Unauthenticated)
	Must(bearer(n, Must(logIn(n, "ana", "right", "")).Token))
	Must(bearer(n, token))

	Must(n.PutUser(ctx, "ana", api.PutUser{Disabled: true, RevokeTokens: true}))
	Must(n.PutUser(ctx, "ana", api.PutUser{}))
	Refused(t, Failure(bearer(n, token)), api.Unauthenticated)
	Must(bearer(n, others))
}

// remoteOf is the root's client of a node.
func remoteOf(n Node) (*client.Client, string) {
	server := httptest.NewServer(n.Handler())
	n.T.Cleanup(server.Close)
	return Must(client.New(client.Config{Server: server.URL, Token: "root"})), server.URL
}

func TestAUsersETagGuardsEveryChange(t *testing.T) {
	root, url := remoteOf(Open(t, engine.Config{AdminToken: "root"}))
	ctx := t.Context()
	Refused(t, Failure(root.PutUser(ctx, "ana", api.PutUser{IfMatch: "*"})), api.Stale)
	etag := "0"
	for _, put := range []api.PutUser{{}, {Password: "right"}, {Disabled: true}, {}} {
		put.IfMatch = etag
		etag = Must(root.PutUser(ctx, "ana", put)).ETag
		Refused(t, Failure(root.PutUser(ctx, "ana", put)), api.Stale)
		Equal(t, Must(root.User(ctx, "ana")).ETag, etag)
		Equal(t, Must(root.Users(ctx, api.UserQuery{})).Items[0].ETag, etag)
	}
	for _, method := range []string{http.MethodGet, http.MethodPut} {
		body := map[string]string{http.MethodPut: `{"id": "ana", "etag": "1"}`}[method]
		request := Must(http.NewRequestWithContext(ctx, method, url+"/v1/users/ana", strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer root")
		answer, err := http.DefaultClient.Do(request)
		OK(t, err)
		OK(t, answer.Body.Close())
		Equal(t, answer.Header.Get("ETag"), `"`+etag+`"`)
	}
}

func TestWhatWasDoneInAnothersNameIsFound(t *testing.T) {
	n, ctx := Open(t, engine.Config{AdminToken: "root"}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	Must(n.PutUser(ctx, "ada", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := Must(n.CreateToken(ctx, api.CreateToken{User: "ada"})).Token
	startFor := func(user string) {
		Must(n.As("", "bo").StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
		person := Must(n.Gate().Admit(ctx, gate.Credentials{Token: token, User: user}))
		Must(person.StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
	}
	startFor("mia")
	root, _ := remoteOf(n)
	query, actorOf := api.EventQuery{Via: "ada", Type: "InstanceStarted"}, func(e api.Event) string { return e.Actor }
	Equal(t, Pluck(Must(root.Events(ctx, query)).Items, actorOf), []string{"mia"})
	Equal(t, n.Feed(api.EventQuery{Via: "ada", Actor: "bo"}), nil)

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
	Equal(t, errors.Is(err, context.Canceled), true)
	Equal(t, followed, []string{"mia", "lin"})
}

func TestAMistypedEventTypeIsRefusedWithTheNearest(t *testing.T) {
	n := Open(t, engine.Config{})
	for typed, cure := range map[string]string{
		"WorkItemFinshed": `did you mean "WorkItemFinished"?`, "usersaved": `did you mean "UserSaved"?`, "x": "the types are",
	} {
		query := api.EventQuery{Type: typed}
		for _, err := range []error{Failure(n.Events(t.Context(), query)), n.FollowEvents(t.Context(), query, nil)} {
			if detail := RefusalOf(t, err, api.InvalidRequest).Detail; !strings.Contains(detail, cure) {
				t.Error(detail)
			}
		}
	}
}

func TestBehindATrustedProxyAGuesserLocksOutOnlyThemselves(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	n := Open(t, engine.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	Must(n.PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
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
		Equal(t, send(path, "wrong", fmt.Sprintf("203.0.113.%d, 192.0.2.1", i)), http.StatusUnauthorized)
	}
	Equal(t, send("/v1/login", "right", "192.0.2.1"), http.StatusTooManyRequests)
	Equal(t, send("/sign-in", "right", "192.0.2.1"), http.StatusTooManyRequests)
	Equal(t, send("/v1/login", "right", "192.0.2.2"), http.StatusCreated)
	Equal(t, send("/sign-in", "right", "192.0.2.2"), http.StatusSeeOther)
}

func TestWrongPasswordsAreCountedAcrossNodesAndWriteNoEvent(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 3)
		Must(c.Nodes[0].PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
		Refused(t, Failure(logIn(c.Nodes[0], "ana", "wrong", "192.0.2.1")), api.Unauthenticated)
		Must(logIn(c.Nodes[1], "ana", "right", "192.0.2.1"))
		head := Must(c.Log.Head(t.Context()))
		for i := range 5 {
			Refused(t, Failure(logIn(c.Nodes[i%2], "ana", "wrong", "192.0.2.1")), api.Unauthenticated)
		}
		Refused(t, Failure(logIn(c.Nodes[2], "ana", "right", "192.0.2.1")), api.TooManyRequests)
		Equal(t, Must(c.Log.Head(t.Context())), head)
		Must(logIn(c.Nodes[2], "ana", "right", "192.0.2.2"))
	})
}

func TestWithoutRedisPeopleSignInAndEachNodeCounts(t *testing.T) {
	redis := testservers.Redis(t)
	n := Open(t, engine.Config{Views: redis.URL})
	Must(n.PutUser(t.Context(), "ana", api.PutUser{Password: "right"}))
	for i := range 5 {
		if i == 2 {
			redis.Kill()
		}
		Refused(t, Failure(logIn(n, "ana", "wrong", "192.0.2.1")), api.Unauthenticated)
	}
	Refused(t, Failure(logIn(n, "ana", "right", "192.0.2.1")), api.TooManyRequests)
	Must(bearer(n, Must(logIn(n, "ana", "right", "192.0.2.2")).Token))
}
