package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

const strictReceiver = `--- {id: receiver, triggers: [{message: go}], inputs: [{name: x, required: true}], ` +
	`nodes: [{id: s, type: start}]}`

// park sends messages that their receiver refuses, and gives the first page of what is parked.
func (o *office) park(count int) []api.ParkedWork {
	o.deploy(strictReceiver)
	o.deploy(`--- {id: sender, name: Tell <payroll>, lines: [{from: s, to: tell}], ` +
		`nodes: [{id: s, type: start}, {id: tell, type: send, message: go}]}`)
	for range count {
		must(o.admin.StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "sender"}))
	}
	if err := o.engine.Settle(o.t.Context()); err != nil {
		o.t.Fatal(err)
	}
	return must(o.admin.Parked(o.t.Context(), api.Paging{})).Items
}

func TestParkedWorkIsListedRetriedAndDismissed(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada := o.as("ada")
	ada.get("/health").is(http.StatusOK, "Nothing is parked").lacks("Retry all")
	first := o.park(52)[0]
	page := ada.get("/health").is(http.StatusOK, "Parked work: 52", "A message was not delivered", "Tell <payroll>",
		`href="/instances/`+first.InstanceID+`"`, first.Error).lacks("<payroll>")

	retry := form{"action": "retry", "id": first.ID}
	o.as("omar").post("/health", retry).is(http.StatusForbidden)
	ada.get(ada.post("/health", retry).leadsTo("/health")).
		is(http.StatusOK, "It failed again", "Failed retries: 1").lacks("failed=")

	dismiss := ada.get("/health" + page.find(`rel="next" href="([^"]*)"`)).find(`href="(/parked/[^"]*)"`)
	ada.get(dismiss).is(http.StatusOK, "Dismiss this work?", "A message was not delivered")
	equal(t, "what is parked once it has asked", must(o.admin.Health(t.Context())).Parked, 52)
	ada.post(dismiss, nil).leadsTo("/health")
	ada.get(dismiss).leadsTo("/health")
	ada.get(ada.post("/health", form{"action": "retry-all"}).leadsTo("/health")).is(http.StatusOK,
		"0 worked. 51 failed again")

	o.deploy(strings.Replace(strictReceiver, "required: true", "required: false", 1))
	ada.post("/health", retry).leadsTo("/health")
	ada.get("/health").is(http.StatusOK, "Parked work: 50")
	ada.post("/health", form{"action": "retry-all"}).leadsTo("/health")
	ada.get("/health").is(http.StatusOK, "Nothing is parked")
}
