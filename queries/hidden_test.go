package queries_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// seenBy lists the variables that someone sees of an instance, in all that they can read of it, by their marked values.
func seenBy(n Node, who api.Service, id string) string {
	ctx := n.T.Context()
	now := Must(who.Instance(ctx, id))
	all := []any{now, Must(who.InstanceHistory(ctx, id, api.Paging{Limit: 1000})), Must(who.Trail(ctx, id, api.Paging{}))}
	for revision := range now.Revision {
		all = append(all, Must(who.InstanceAt(ctx, id, api.Moment{Revision: &revision})))
	}
	marks := regexp.MustCompile(`§(\w+)`).FindAllStringSubmatch(string(Must(json.Marshal(all))), -1)
	names := slices.Sorted(slices.Values(Pluck(marks, func(mark []string) string { return mark[1] })))
	return strings.Join(slices.Compact(names), " ")
}

func TestARestrictedFieldIsForThoseWhoHoldHeldOrMayTakeAnItem(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", `inputs: [{name: why, visibleTo: [hr]}, {name: score, value: '"§" + "score"', visibleTo: [hr]}]`,
		"boss: "+by("mia")+", cc: {userIds: [hana, hugo, hal]}",
		"hr: candidate: {groupIds: [hr]}, excludeStarter: true, form: {fields: [{name: note, visibleTo: []}]}")
	id := startAs(n, "lin", "d", vars{"why": "§why"}).ID
	sees := func(user string) string { return seenBy(n, n.As("", user, "hr"), id) }
	Equal(t, []string{sees("lin"), sees("mia"), sees("hana")}, []string{"why", "", ""})

	item := finishAs(n, "mia", id, nil).WorkItems[0].ID
	// The starter is in the group too, and may not take the item.
	Equal(t, []string{sees("lin"), sees("hana"), sees("hal")}, []string{"why", "score why", "score why"})
	Must(n.As("", "hugo", "hr").Claim(ctx, item))
	Equal(t, sees("hal"), "")
	Must(n.As("", "hugo", "hr").Release(ctx, item))
	Must(n.As("", "hana", "hr").Finish(ctx, item, api.Finish{Variables: vars{"note": "§note"}}))
	Equal(t, []string{sees("lin"), sees("hana"), sees("hugo"), sees("hal"), seenBy(n, n.Service, id)},
		[]string{"why", "note score why", "note score why", "", "note score why"})
}

func TestAValueStaysHiddenInAChildAndOnItsWayBack(t *testing.T) {
	n := Open(t, engine.Config{})
	deployYAML(n, "child", "options: {usableAsActivity: true}\ninputs: [{name: renamed}]",
		"doctor: "+by("doc")+", form: {fields: [{name: finding, visibleTo: []}, {name: kept, visibleTo: []}]}")
	deployYAML(n, "d",
		"inputs: [{name: open}, {name: why, visibleTo: []}, {name: shared, visibleTo: [ask]},\n"+
			"  {name: lines, type: table, fields: [{name: what}, {name: cost, visibleTo: []}]}]",
		"ask: type: call, definitionId: child, inheritVariables: true, inputs: {renamed: why}, outputs: {result: finding}",
		"boss: "+by("mia"))
	id := startAs(n, "lin", "d",
		vars{
			"open": "§open", "why": "§why", "shared": "§shared",
			"lines": []vars{{"what": "§what", "cost": "§cost"}},
		}).ID
	n.Settled(id)
	child := n.List(api.InstanceQuery{ParentID: id})[0].ID
	finishAs(n, "doc", child, vars{"finding": "§finding", "kept": "§kept"})
	Equal(t, n.Settled(id).Variables["result"], "§finding")

	Equal(t, seenBy(n, n.As("", "doc"), child), "finding kept open shared what")
	Equal(t, seenBy(n, n.As("", "lin"), child), "cost open shared what why")
	Equal(t, seenBy(n, n.As("", "lin"), id), "cost open shared what why")
	Equal(t, seenBy(n, n.As("", "mia"), id), "open what")
}

func TestAValueStaysHiddenAfterAMigration(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	const cc = ", cc: {userIds: [mia]}"
	deployYAML(n, "d", "inputs: [{name: dropped, visibleTo: [hr]}, {name: opened, visibleTo: [hr]}, {name: closed}]",
		"hr: "+by("hana")+cc)
	id := startAs(n, "lin", "d", vars{"dropped": "§dropped", "opened": "§opened", "closed": "§closed"}).ID
	for version, node := range []string{"people", "staff"} {
		deployYAML(n, "d", "inputs: [{name: opened}, {name: closed, visibleTo: ["+node+"]}]", node+": "+by("hana")+cc)
		Must(n.MigrateInstance(ctx, id,
			api.Migration{Version: version + 2, Nodes: map[string]string{n.Settled(id).Active[0]: node}}))
		Equal(t, []string{seenBy(n, n.As("", "mia"), id), seenBy(n, n.As("", "hana"), id), seenBy(n, n.As("", "lin"), id)},
			[]string{"", "closed dropped opened", "closed dropped opened"})
	}
}

func TestARefusalDoesNotQuoteAHiddenValue(t *testing.T) {
	n := Open(t, engine.Config{})
	deployYAML(n, "d", "inputs: [{name: why, visibleTo: []}]",
		"a: "+by("mia")+`, form: {checks: [{rule: 'date(why) != nil', message: No.}]}`)
	item := startAs(n, "lin", "d", vars{"why": "zymosis"}).WorkItems[0].ID
	for who, quotes := range map[api.Service]bool{n.Service: true, n.As("", "mia"): false} {
		refusal := RefusalOf(t, Failure(who.Finish(t.Context(), item, api.Finish{})), api.InvalidInput)
		Equal(t, strings.Contains(string(Must(json.Marshal(refusal))), "zymosis"), quotes)
	}
}

func TestOnlyTheFileThatAFieldNowHoldsGoesToAChildAndComesBack(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "child", "options: {usableAsActivity: true}\noutputs: [{name: report}]",
		"draft: "+by("doc")+", form: {fields: [{name: report, type: file}]}",
		"final: "+by("doc")+", form: {fields: [{name: report, type: file}]}")
	deployYAML(n, "d", "inputs: [{name: scan, type: file}]", "boss: "+by("mia")+", form: {edit: [scan]}",
		"ask: type: call, definitionId: child, inputs: {scan: scan}, outputs: {result: report}")
	upload := func(user string) string {
		return Must(n.As("", user).UploadFile(ctx, api.Upload{Name: "a.pdf", Content: strings.NewReader(user)})).ID
	}
	wrong, right, draft, final := upload("lin"), upload("mia"), upload("doc"), upload("doc")
	id := startAs(n, "lin", "d", vars{"scan": wrong}).ID
	finishAs(n, "mia", id, vars{"scan": right})
	n.Settled(id)
	child := n.List(api.InstanceQuery{ParentID: id})[0].ID
	finishAs(n, "doc", child, vars{"report": draft})
	finishAs(n, "doc", child, vars{"report": final})
	n.Settled(id)

	OK(t, Must(n.As("", "doc").OpenFile(ctx, child, right)).Content.Close())
	Refused(t, Failure(n.As("", "doc").OpenFile(ctx, child, wrong)), api.NotFound)
	OK(t, Must(n.As("", "mia").OpenFile(ctx, id, final)).Content.Close())
	Refused(t, Failure(n.As("", "mia").OpenFile(ctx, id, draft)), api.NotFound)
}
