package console

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/api"
)

// away is the part of a page on which someone's delegates are named.
type away struct {
	// Address takes its forms.
	Address string
	// Own is false on someone else's page.
	Own bool
	// MayEnd is false for an auditor, and MayName also for the page of someone who is disabled.
	MayEnd, MayName bool
	// Given are theirs to others, and Received others' to them.
	Given, Received []delegationRow
	Definitions     []option
}

type delegationRow struct {
	api.Delegation
	Period, Covers string
	// Active is true within its time. It is Paused while the person who is away is disabled.
	Active, Paused bool
}

func (v *visit) readAway(user string) (away, error) {
	a := away{Address: path("users", user, "away"), Own: user == v.me.ID}
	if a.Own {
		a.Address = "/me/away"
	}
	a.MayEnd = a.Own || v.is(api.RoleAdmin)
	a.MayName = a.MayEnd && !v.colleague(user).Disabled
	var err error
	a.Definitions, err = v.workflowOptions()
	if err != nil {
		return a, err
	}
	names := map[string]string{}
	for _, workflow := range a.Definitions {
		names[workflow.Value] = workflow.Label
	}
	a.Given, err = v.readDelegations(api.DelegationQuery{User: user}, names)
	if err != nil {
		return a, err
	}
	a.Received, err = v.readDelegations(api.DelegationQuery{To: user}, names)
	if !v.form.Has("firstDay") {
		v.form.Set("firstDay", v.Now().In(v.zone).Format(time.DateOnly))
	}
	return a, err
}

func (v *visit) readDelegations(query api.DelegationQuery, names map[string]string) (rows []delegationRow, err error) {
	all, err := readAll(func(paging api.Paging) (api.Page[api.Delegation], error) {
		query.Paging = paging
		return v.session.Delegations(v.ctx, query)
	})
	for _, d := range all.Items {
		row := delegationRow{
			Delegation: d, Period: v.t("From %s, until it is ended", v.dayOrTime(d.From)),
			Active: !d.From.After(v.Now()), Paused: v.colleague(d.User).Disabled,
		}
		if d.Until != nil {
			row.Period = v.t("%s to %s", v.dayOrTime(d.From), v.lastDay(*d.Until))
		}
		var covered []string
		for _, id := range d.DefinitionIDs {
			covered = append(covered, cmp.Or(names[id], id))
		}
		row.Covers = strings.Join(covered, v.t(", "))
		rows = append(rows, row)
	}
	return rows, err
}

// dayOrTime leaves out a midnight.
func (v *visit) dayOrTime(at time.Time) string { return strings.TrimSuffix(v.when(at).Short, " 00:00") }

// lastDay shows an end at midnight as the day that it closes.
func (v *visit) lastDay(end time.Time) string {
	if hour, minute, _ := end.In(v.zone).Clock(); hour+minute == 0 {
		end = end.In(v.zone).AddDate(0, 0, -1)
	}
	return v.dayOrTime(end)
}

type awayPage struct {
	frame
	User string
	Away away
}

func (v *visit) showAway() error {
	user, err := v.session.User(v.ctx, v.id())
	if err != nil {
		return err
	}
	p := awayPage{
		frame: frame{template: "away", Title: v.t("While %s is away", user.Name), Section: "/users"}, User: user.ID,
	}
	p.Away, err = v.readAway(user.ID)
	if err != nil {
		return err
	}
	return v.show(p)
}

func (v *visit) changeOwnAway() error { return v.changeAway(v.me.ID, "/me", v.showMe) }

func (v *visit) changeOthersAway() error {
	return v.changeAway(v.id(), v.request.URL.EscapedPath(), v.showAway)
}

// changeAway makes or ends a delegation, and goes back to the page that has the form.
func (v *visit) changeAway(user, address string, showAgain func() error) (err error) {
	notice := phrase("Saved. The delegate finds the requests in their inbox.")
	if id := v.form.Get("end"); id != "" {
		notice, err = phrase("The delegation has ended."), v.session.DeleteDelegation(v.ctx, id)
	} else {
		err = v.delegate(user)
	}
	if err != nil {
		v.refuse(err)
		return showAgain()
	}
	return v.redirect(address, notice)
}

func (v *visit) delegate(user string) (err error) {
	asked := api.NewDelegation{User: user, DefinitionIDs: v.form["covers"], From: v.day("firstDay")}
	if last := v.day("lastDay"); !last.IsZero() {
		asked.Until = last.AddDate(0, 0, 1)
		if last.Before(asked.From) || !asked.Until.After(v.Now()) {
			v.faults["lastDay"] = v.t("Choose a day that is neither past nor before the first.")
		}
	}
	if v.pickedOne("delegate") == user {
		v.faults["delegate"] = v.t("Pick someone else.")
	}
	asked.To, err = v.mustPick("delegate")
	if err != nil {
		return err
	}
	_, err = v.session.Delegate(v.ctx, asked)
	return err
}

// standsInOn gives a test of whether an item names someone who has made the visitor their delegate.
func (v *visit) standsInOn() func(api.WorkItem) bool {
	// It only spares the visitor the way through their inbox, so a list that cannot be read counts as empty.
	received, _ := v.session.Delegations(v.ctx,
		api.DelegationQuery{To: v.me.ID, Paging: api.Paging{Limit: delegations.MaxPerDelegate}})
	return func(item api.WorkItem) bool {
		return slices.ContainsFunc(received.Items,
			func(d api.Delegation) bool { return slices.Contains(namedBy(item), d.User) })
	}
}
