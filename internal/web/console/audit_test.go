package console_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

func groupsOf(pattern, text string) (groups []string) {
	for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, html.UnescapeString(found[1]))
	}
	return groups
}

// sentences gives those of an audit page, oldest first and one a line.
func (a answer) sentences() string {
	a.t.Helper()
	all := groupsOf(`class="sentence">([^<]*)`, a.is(http.StatusOK).html)
	slices.Reverse(all)
	return strings.Join(all, "\n")
}

// decideTwoTrips has Mia approve one trip and reject another. Lin withdraws a third.
func (o *office) decideTwoTrips() {
	ctx, mia, lin := o.t.Context(), o.engine.As("", "mia"), o.engine.As("", "lin")
	o.deploy(
		strings.NewReplacer("{chosenAt: manager}", "{userIds: [finn]}", "chosenAt: manager, max", "after").Replace(trip),
	)
	must(mia.Finish(ctx, o.requestTrip("Oslo").ID, api.Finish{Comment: "Have a good trip"}))
	must(mia.Finish(ctx, o.requestTrip("Rome").ID, api.Finish{Outcome: model.Reject}))
	must(lin.CancelInstance(ctx, o.requestTrip("Bern").InstanceID, ""))
}

func TestAuditHasOneSentenceForEachAct(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.decideTwoTrips()
	ada := o.as("ada")
	equal(t, "what Mia did", ada.get("/audit?actor=keller").sentences(),
		`Mia Keller (via admin) approved "Manager's approval" of "Oslo".`+"\n"+
			`Mia Keller (via admin) rejected "Manager's approval" of "Rome".`)
	equal(t, "what Mia did, in Chinese", ada.with("Accept-Language", "zh").get("/audit?actor=mia").sentences(),
		"Mia Keller（经由 admin） 同意了“Oslo”的“Manager's approval”。\nMia Keller（经由 admin） 驳回了“Rome”的“Manager's approval”。")
	equal(t, "what Lin did", strings.ReplaceAll(ada.get("/audit?actor=Lin+Wei").sentences(), "Lin Wei (via admin) ", ""),
		`started "Oslo".`+"\n"+`started "Rome".`+"\n"+`started "Bern".`+"\n"+`withdrew "Bern".`)

	must(
		o.admin.PutUser(t.Context(), "mia", api.PutUser{Name: "Mia Keller", Disabled: true, Roles: []api.Role{"auditor"}}),
	)
	ada.get("/audit?actor=admin").is(http.StatusOK, "admin disabled Mia Keller (roles: Auditor; groups: none).",
		"admin added the user Max Brandt (groups: managers).", "admin made a token for Ada Okafor.",
		"admin published version 1 of").lacks("ContentStored")
	ada.get("/audit?actor=keller").is(http.StatusOK, "rejected")
	ada.get("/audit?actor=Ma").is(http.StatusOK, "Whom do you mean?", "Max Brandt", "Rosa Marin", `"/audit?actor=max"`)
	for _, query := range []string{"actor=nobody", "to=2001-01-01", "via=lin"} {
		ada.get("/audit?"+query).is(http.StatusOK, "Nothing matches")
	}
	ada.get("/audit?from=soon").blames("from", "Enter a date")
}

func TestAuditKeepsValuesOutOfItsSentencesAndSecretsOutOfItsPage(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.givePassword("lin")
	id := o.requestTrip("Oslo").InstanceID
	must(o.admin.SetVariables(t.Context(), id, model.Variables{"salary": 98765}))
	if err := o.admin.DeleteInstance(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	page := o.as("ada").get("/audit").is(http.StatusOK, `set salary of "Oslo".`, `deleted "Oslo".`).
		lacks("argon2id", "/instances/"+id)
	equal(t, "whether a sentence has a value", strings.Contains(page.sentences(), "98765"), false)
}

func TestAuditPagesBackThroughEveryEventAndCutsNoAct(t *testing.T) {
	if testing.Short() {
		t.Skip("reads many pages")
	}
	t.Parallel()
	o := newOffice(t)
	for i := range 120 {
		o.requestTrip(fmt.Sprint("Trip ", i))
		if i%17 == 0 {
			must(o.admin.Events(t.Context(), api.EventQuery{})) // It ends a stretch of the journal.
		}
	}
	ada := o.as("ada")
	everything := must(o.admin.Events(t.Context(), api.EventQuery{Paging: api.Paging{Limit: 1000}})).Items
	byLin := slices.DeleteFunc(slices.Clone(everything), func(e api.Event) bool { return e.Actor != "lin" })
	for address, want := range map[string][]api.Event{
		"?all=yes": everything, "?actor=lin": byLin, "?type=WorkItemOpened": byLin, "?actor=lin&type=NodeEntered": byLin,
	} {
		var got []string
		for next := address; next != ""; {
			page := ada.get("/audit" + next).is(http.StatusOK)
			for _, act := range strings.Split(page.html, `class="sentence"`)[1:] {
				hashes := groupsOf(`hash">(\w+)`, act)
				got = append(hashes, got...)
				if strings.Contains(act, "InstanceStarted") != strings.Contains(act, "WorkItemOpened") {
					t.Fatalf("%s has a part of an act", next)
				}
			}
			next = page.find(`(?:rel="next" href="([^"]*)"|</html>)`)
		}
		if !slices.EqualFunc(got, want, func(hash string, e api.Event) bool { return hash == e.Hash }) {
			t.Errorf("%s shows %d events, not the %d there are", address, len(got), len(want))
		}
	}
}

func TestAnAuditorFindsADecisionByNameAndUnfoldsIt(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada := o.newTab(testservers.Chromium(t))
	o.decideTwoTrips()
	o.givePassword("ada")
	ada.signIn("Ada ", password)
	ada.visit("/audit")
	ada.fill("actor", "Mia")
	ada.follow(".audit-filters > button")
	ada.sees(".audit > li:first-child .badge.bad", "Rejected")
	ada.sees(".audit > li:last-child .badge.good", "Approved")
	equal(t, "whether the comment shows while folded", strings.Contains(ada.shown(".audit"), "Have a good trip"), false)
	ada.click(".audit > li:last-child > details > summary")
	equal(t, "whether the comment shows unfolded", strings.Contains(ada.shown(".audit"), "Have a good trip"), true)
	ada.follow(".audit > li:last-child a")
	ada.sees("h1", "Oslo")
}
