package mail_test

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/outside/mail"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// office has lin, who asks; mia; and ana and bo in the group "hr".
type office struct {
	Node
	server *testservers.MailServer
	clock  *shiftedClock
	// read counts the mails that expect has looked at.
	read int
}

// shiftedClock wakes nobody: Settle fires the timers.
type shiftedClock struct{ ahead atomic.Int64 }

func (c *shiftedClock) Now() time.Time                { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (*shiftedClock) WakeAt(time.Time, func()) func() { return func() {} }

func through(server *testservers.MailServer) mail.Config {
	return mail.Config{SMTP: "smtp://" + server.Address, From: "flow@flow.example", PublicURL: "https://flow.example/"}
}

func newOffice(t *testing.T) *office {
	t.Parallel()
	o := &office{server: testservers.SMTP(t, testservers.SMTPOptions{}), clock: &shiftedClock{}}
	o.Node = Open(t, engine.Config{Mail: through(o.server), Clock: o.clock})
	o.staff()
	return o
}

func (o *office) staff() {
	for id, groups := range map[string][]string{"lin": nil, "mia": nil, "ana": {"hr"}, "bo": {"hr"}, "marker": nil} {
		Must(
			o.PutUser(o.T.Context(), id, api.PutUser{Name: strings.ToUpper(id), Email: new(id + "@x.example"), Groups: groups}),
		)
	}
	o.Deploy("marker", Chain(Task("a", "marker")))
}

func (o *office) as(user string) api.Service { return o.As("", user) }

func (o *office) ask(m model.Model, variables model.Variables) api.Instance {
	o.Deploy("d", m)
	start := api.StartInstance{DefinitionID: "d", Name: "Trip", Variables: variables}
	return Must(o.as("lin").StartInstance(o.T.Context(), start))
}

func (o *office) pass(d time.Duration) { o.clock.ahead.Add(int64(d)) }

// expect holds that the mails since the last call are exactly these, each as "USER LEAD", and gives them in that
// order. A marker's mail shows that the queue has come past them.
func (o *office) expect(want ...string) []testservers.Mail {
	o.T.Helper()
	OK(o.T, o.Settle(o.T.Context()))
	marker := o.Begin("marker").ID
	AwaitMail(o.T, o.Service, func(all []api.NoticeDelivery) bool {
		unsent := func(d api.NoticeDelivery) bool { return d.Status == api.DeliveryPending && d.Attempts == 0 }
		return len(all) > 0 && all[0].InstanceID == marker && !slices.ContainsFunc(all, unsent)
	})
	all := o.server.Mails()
	fresh := slices.DeleteFunc(all[o.read:], func(m testservers.Mail) bool { return m.Recipient == "marker@x.example" })
	o.read = len(all)
	label := func(m testservers.Mail) string {
		return strings.TrimSuffix(m.Recipient, "@x.example") + " " + strings.Split(m.Subject, " – ")[0]
	}
	slices.SortFunc(fresh, func(a, b testservers.Mail) int { return strings.Compare(label(a), label(b)) })
	Equal(o.T, Pluck(fresh, label), want)
	return fresh
}

func forHR(id string) model.Node {
	return model.Node{ID: id, Type: model.Task, Candidate: model.Rules{{GroupIDs: []string{"hr"}}}}
}

func TestEachHearsOnceOfWhatConcernsThemAndNobodyOfTheirOwnAction(t *testing.T) {
	o, ctx, first := newOffice(t), t.Context(), forHR("first")
	first.CC = model.Rules{{UserIDs: []string{"mia", "ana"}}}
	run := o.ask(Chain(first, Task("second", "mia")), nil)
	item := run.WorkItems[0].ID
	mails := o.expect("ana Waiting for you", "bo Waiting for you", "mia Copied to you")
	Contains(t, mails[0].Text, "https://flow.example/items/"+item)
	Contains(t, mails[2].HTML, `href="https://flow.example/requests/`+run.ID)

	Must(o.as("ana").AddComment(ctx, run.ID, api.NewComment{Text: "Which hotel?"}))
	Contains(t, o.expect("bo New comment", "lin New comment")[1].Text, "ANA:\n> Which hotel?")
	Must(o.as("ana").Claim(ctx, item))
	o.expect()
	Must(o.as("ana").Release(ctx, item))
	o.expect("bo Passed to you")
	Must(o.as("ana").Forward(ctx, item, api.Handover{To: "bo", Comment: "Yours"}))
	Contains(t, o.expect("bo Passed to you")[0].Text, "> Yours")
	Must(o.as("lin").RemindInstance(ctx, run.ID))
	Contains(t, o.expect("bo Reminder")[0].Text, "LIN asks you")

	run = Must(o.as("bo").Finish(ctx, item, api.Finish{Comment: "Fine by me"}))
	o.expect("mia Waiting for you")
	run = Must(o.as("mia").Return(ctx, run.WorkItems[0].ID, api.Handover{To: "start", Comment: "Too dear"}))
	Contains(t, o.expect("lin Returned to you")[0].Text, "> Too dear")
	Must(o.as("lin").CancelInstance(ctx, run.ID, ""))
	o.expect()
}

func TestTheStarterHearsOfTheEndWithTheLastCommentAlsoFromAChild(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	run := o.ask(Chain(Task("a", "mia")), nil)
	o.expect("mia Waiting for you")
	Must(o.as("mia").Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "Enjoy"}))
	Contains(t, o.expect("lin Completed")[0].Text, "MIA:\n> Enjoy")

	o.Deploy("child", Activity(Task("a", "mia")))
	o.ask(Chain(Call("child")), nil)
	o.expect("mia Waiting for you")
	item := Must(o.as("mia").Inbox(ctx, api.InboxQuery{})).Items[0]
	Must(o.as("mia").Finish(ctx, item.ID, api.Finish{Outcome: model.Reject, Comment: "Not this month"}))
	Contains(t, o.expect("lin Rejected")[0].Text, "> Not this month")
}

func TestDelegatesHearAndThoseWhoCannotActOrWantNoMailDoNot(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	Must(o.Delegate(ctx, api.NewDelegation{User: "mia", To: "ana"}))
	Must(o.Delegate(ctx, api.NewDelegation{User: "mia", To: "bo", DefinitionIDs: []string{"another"}}))
	second := forHR("second")
	second.DistinctFrom = []string{"first"}
	run := o.ask(Chain(Task("first", "mia", "stranger"), Task("between", "lin"), second), nil)
	Contains(t, o.expect("ana Waiting for you", "mia Waiting for you")[0].Text, "delegate of MIA")
	run = Must(o.as("ana").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	o.expect("lin Waiting for you")
	Must(o.as("lin").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	o.expect("bo Waiting for you")

	Equal(t, Must(o.as("ana").PatchMe(ctx, api.PatchMe{Mail: new(false)})).Mail, false)
	Must(o.PutUser(ctx, "ana", api.PutUser{Groups: []string{"hr"}}))
	Equal(t, Must(o.as("ana").Me(ctx)).Mail, false)
	Must(o.PatchUser(ctx, "bo", api.PatchUser{Disabled: new(true)}))
	o.ask(Chain(forHR("a")), nil)
	o.expect()
}

func TestAPoolAndAnEscalationAreOneMailEach(t *testing.T) {
	o, pool, late := newOffice(t), forHR("pool"), Task("late", "mia")
	pool.Count, pool.Deadline = model.Count{Fixed: 2}, &model.Deadline{After: "1h"}
	o.ask(Chain(pool), nil)
	Contains(t, o.expect("ana Waiting for you", "bo Waiting for you")[0].Text, "Decide by: ")
	o.pass(time.Hour)
	o.expect("ana Overdue", "bo Overdue")

	late.Deadline = &model.Deadline{After: "1h", Then: "escalate", To: model.Rules{{UserIDs: []string{"ana"}}}}
	o.ask(Chain(late), nil)
	o.expect("mia Waiting for you")
	o.pass(time.Hour)
	o.expect("ana Overdue")
}

func TestAMailIsInItsReadersLanguageAndShowsOnlyWhatTheyMaySee(t *testing.T) {
	o, ctx, first := newOffice(t), t.Context(), Task("first", "mia")
	Must(o.as("mia").PatchMe(ctx, api.PatchMe{Locale: new("zh-CN")}))
	first.CC = model.Rules{{UserIDs: []string{"ana"}}}
	m := Chain(first)
	m.Inputs = []model.Field{
		{Name: "pay", Type: model.TypeDecimal, Unit: "EUR", Summary: true, VisibleTo: model.ListOf("start", "first")},
		{Name: "from", Type: model.TypeDate, Summary: true}, {Name: "with", Type: model.TypeUser, Summary: true},
	}
	run := o.ask(m, model.Variables{"pay": 98765.5, "from": "2030-03-04", "with": "bo"})
	mails := o.expect("ana Copied to you", "mia 待你处理")
	Contains(t, mails[0].Text, "LIN\nfrom: 4 Mar 2030\nwith: BO\n")
	withoutID := strings.ReplaceAll(mails[0].Text+mails[0].HTML, run.ID, "") // It may hold any digits.
	Equal(t, strings.Contains(withoutID, "765"), false)
	Contains(t, mails[1].Text, "98,765.50 EUR")
	Contains(t, mails[1].HTML, "2030年3月4日")
}

func TestUsersTextStaysText(t *testing.T) {
	o := newOffice(t)
	o.Deploy("d", Chain(Task("a", "mia")))
	title := "=?utf-8?q?x?= <b>\r\nBcc: ana@x.example\n.\n" + strings.Repeat("长", 300)
	Must(o.as("lin").StartInstance(t.Context(), api.StartInstance{DefinitionID: "d", Name: title}))
	got := o.expect("mia Waiting for you")[0]
	Contains(t, got.Subject, " – =?utf-8?q?x?= <b> Bcc: ana@x.example . 长长")
	Contains(t, got.HTML, "&lt;b&gt;")
	for line := range bytes.Lines(got.Raw) {
		if len(line) > 200 || bytes.HasPrefix(line, []byte("Bcc")) {
			t.Errorf("it has the line %q", line)
		}
	}
}

func TestABounceIsListedAndHoldsUpNothing(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	o.server.Refuse("ana@x.example", 550)
	o.server.Refuse("bo@x.example", 451)
	Must(o.PutUser(ctx, "odd", api.PutUser{Email: new("odd@(none)")}))
	run := o.ask(Chain(Task("a", "ana", "bo", "mia", "odd")), nil)
	o.expect("mia Waiting for you")
	errors := map[string]string{}
	for _, d := range Must(o.MailDeliveries(ctx, api.DeliveryQuery{})).Items {
		errors[d.To] = string(d.Status) + " " + d.LastError
	}
	Contains(t, errors["ana"], "failed the mail server refused the address …: 550")
	Contains(t, errors["bo"], "pending the mail server refused the address …: 451")
	Contains(t, errors["odd"], `failed "…" is not an address`)
	Equal(t, Must(o.Mail(ctx)).Deliveries.Failed, 2)

	// What comes late and has been decided meanwhile is dropped.
	Must(o.as("mia").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	o.pass(time.Hour)
	o.server.Refuse("bo@x.example", 0)
	for _, d := range Must(o.MailDeliveries(ctx, api.DeliveryQuery{Status: api.DeliveryPending})).Items {
		if d.To != "bo" {
			continue
		}
		// Its next attempt is due, and may drop it first.
		if err := Failure(o.RetryMailDelivery(ctx, d.ID)); err != nil {
			Refused(t, err, api.NotFound)
		}
	}
	AwaitMail(t, o.Service, Exactly(0, api.DeliveryPending))
	o.expect("lin Completed")
}

func TestSwitchingMailOnSendsNothingAboutThePast(t *testing.T) {
	t.Parallel()
	o, data := &office{server: testservers.SMTP(t, testservers.SMTPOptions{})}, t.TempDir()
	for range 2 {
		o.Node = Open(t, engine.Config{Data: data})
		o.staff()
		o.ask(Chain(Task("a", "ana")), nil)
		Refused(t, Failure(o.TestMail(t.Context(), api.TestMail{User: "ana"})), api.WrongState)
		OK(t, o.Close())

		o.Node = Open(t, engine.Config{Data: data, Mail: through(o.server)})
		o.ask(Chain(Task("a", "mia")), nil)
		o.expect("mia Waiting for you")
		OK(t, o.Close())
	}
}

func TestASignerHearsWhyAndTheStarterWhoEndedIt(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	run := o.ask(Chain(Task("a", "mia")), nil)
	o.expect("mia Waiting for you")
	Must(o.as("mia").AddSignerWithComment(ctx, run.WorkItems[0].ID, api.Handover{To: "ana", Comment: "I have doubts"}))
	added := o.expect("ana Waiting for you")[0].Text
	Contains(t, added, "MIA has added you as a signer")
	Contains(t, added, "> I have doubts")

	run = Must(o.as("mia").Return(ctx, run.WorkItems[0].ID, api.Handover{To: "start"}))
	o.expect("lin Returned to you")
	Must(o.Finish(ctx, run.WorkItems[0].ID, api.Finish{Outcome: model.Reject}))
	o.expect("lin Given up")
}
