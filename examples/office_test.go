package examples_test

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

// office is a real engine with a few people. Lin starts every request.
type office struct {
	*testing.T
	engine *flowledger.Engine
	admin  api.Service
}

func openOffice(t *testing.T) office {
	engine, err := flowledger.Open(flowledger.Config{Log: "memory:", Views: "memory:"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	o := office{t, engine, engine.Admin("default")}
	_, err = o.admin.PutDepartment(t.Context(), "shop", api.PutDepartment{})
	o.check(err)
	for id, user := range map[string]api.PutUser{
		"ada": {Groups: []string{"directors"}}, "mia": {Manager: "ada", Groups: []string{"staff"}},
		"lin":  {Manager: "mia", Department: new("shop"), Groups: []string{"staff", "managers"}},
		"hana": {Groups: []string{"hr", "legal", "office"}},
		"finn": {Groups: []string{"finance"}}, "rosa": {Groups: []string{"finance"}},
		"omar": {Groups: []string{"it", "buyers", "warehouse"}},
	} {
		_, err := o.admin.PutUser(t.Context(), id, user)
		o.check(err)
	}
	_, err = o.admin.PutDepartment(t.Context(), "shop", api.PutDepartment{Head: "mia"})
	o.check(err)
	return o
}

func (o office) check(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

// deploy publishes files, none of which may have even a warning.
func (o office) deploy(files ...deploy.File) {
	o.Helper()
	for i, file := range files {
		if file.Source == nil {
			source, err := os.ReadFile(file.Path)
			o.check(err)
			files[i].Source = source
		}
		if problems := deploy.Check(files[i], "").Problems; len(problems) > 0 {
			o.Errorf("%s has %+v", file.Path, problems)
		}
	}
	o.check(deploy.Run(o.Context(), o.admin, files, "", func(deploy.Result) {}))
}

type request struct {
	office
	id string
}

func (o office) start(definition string, variables model.Variables) request {
	o.Helper()
	start := api.StartInstance{DefinitionID: definition, Variables: variables}
	started, err := o.engine.As("default", "lin").StartInstance(o.Context(), start)
	o.check(err)
	return request{o, started.ID}
}

func (r request) now() api.Instance {
	instance, err := r.admin.Instance(r.Context(), r.id)
	r.check(err)
	return instance
}

// await looks again after each event, until something is so.
func (r request) await(so func() bool) {
	r.Helper()
	enough := errors.New("enough")
	err := r.admin.FollowEvents(r.Context(), api.EventQuery{}, func(api.Event) error {
		if so() {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) {
		r.Fatal(err)
	}
}

// items are a person's open ones of this request and of those that it has called.
func (r request) items(user string) []api.WorkItem {
	inbox, err := r.engine.As("default", user).Inbox(r.Context(), api.InboxQuery{})
	r.check(err)
	return slices.DeleteFunc(inbox.Items,
		func(item api.WorkItem) bool { return request{r.office, item.InstanceID}.now().RootID != r.id })
}

func (r request) finish(user string, finish api.Finish) request {
	r.Helper()
	items := r.items(user)
	if len(items) == 0 {
		r.Fatalf("%s has no item; the request is %+v", user, r.now())
	}
	_, err := r.engine.As("default", user).Finish(r.Context(), items[0].ID, finish)
	r.check(err)
	return r
}

func (r request) approve(users ...string) request {
	r.Helper()
	for _, user := range users {
		r.finish(user, api.Finish{})
	}
	return r
}

// is holds that the request waits for just these people, or else has this status.
func (r request) is(want string) request {
	r.Helper()
	waiting := slices.DeleteFunc(strings.Fields("ada finn hana lin mia omar rosa"),
		func(user string) bool { return len(r.items(user)) == 0 })
	if got := cmp.Or(strings.Join(waiting, " "), string(r.now().Status)); got != want {
		r.Fatalf("got %s, want %s; the request is %+v", got, want, r.now())
	}
	return r
}
