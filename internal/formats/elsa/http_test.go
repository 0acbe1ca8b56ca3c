package elsa_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

func TestARequestTakesTheBranchOfItsStatus(t *testing.T) {
	request := func(kind string, keys ...string) string {
		return activity(kind, "call", append(keys, script("url", "`https://erp.example/o/${getIn()}`"),
			literal("method", "put"), script("content", "({n: getIn()})"), literal("authorization", "Bearer zymosis"),
			`"statusCode": {"typeName": "Int32", "memoryReference": {"id": "v"}}`)...)
	}
	found := show("found", `getOutputFrom("call", "ParsedContent").id`)
	plain := sequence("s", request("SendHttpRequest"), found, show("n", "getN()"))
	nested := sequence("s", request("SendHttpRequest", `"unmatchedStatusCode": `+say("other"), `"expectedStatusCodes": [
		{"statusCode": 200, "activity": `+found+`}, {"statusCode": 404, "activity": `+show("n", "getN()")+`}]`), say("on"))
	ports := strings.Replace(flowchart("call:200>found call:404>n call:ELSE>other call>on",
		request("FlowSendHttpRequest", input("expectedStatusCodes", "Int32[]", "Object", "[200, 404]")),
		found, show("n", "getN()"), say("other"), say("on")), "ELSE", "Unmatched status code", 1)
	for _, c := range []struct {
		root   string
		status int
		want   string
	}{
		{plain, 201, "201 x"}, {nested, 200, "on x"}, {nested, 404, "404 on"}, {nested, 403, "on other"},
		{nested, 201, "on other"}, {ports, 200, "on x"}, {ports, 404, "404 on"}, {ports, 403, "on other"},
	} {
		url, requests := foreigntest.OtherSystem(t, c.status, `{"id":"x"}`)
		run := foreigntest.StartConnected(t, map[string]string{"erp.example": url}, model.Variables{"In": 7},
			workflow("w", c.root)).Answered().Expect("completed")
		logged, sent := strings.Join(slices.Sorted(slices.Values(run.Logged())), " "), <-requests
		if logged != c.want || sent != `PUT /o/7 {"n":7}` {
			t.Errorf("with %d it sent %s and logged %q, want %q", c.status, sent, logged, c.want)
		}
	}
}
