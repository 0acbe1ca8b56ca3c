package bpmn_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

// httpTask takes the names and templates of its fields in turn.
func httpTask(fields ...string) string {
	var task strings.Builder
	task.WriteString(`<serviceTask id="post" xmlns:f="http://flowable.org/bpmn" f:type="http"><extensionElements>`)
	for i := 0; i < len(fields); i += 2 {
		fmt.Fprintf(&task, `<f:field name=%q><f:expression><![CDATA[%s]]></f:expression></f:field>`,
			fields[i], fields[i+1])
	}
	return task.String() + `</extensionElements></serviceTask>`
}

func TestAnHTTPTaskSendsWhatItsTemplatesSay(t *testing.T) {
	given := model.Variables{"n": "7/8", "who": `A "B"`, "sum": 12.5, "json": `{"a":1}`}
	for _, c := range []struct{ connection, url, body, want string }{
		{
			"erp.example-8443", "https://ERP.example:8443/o/${n}?by=${who}&t=a%20b&t=x${sum}",
			`{"who": "Mr ${who}", "sum": ${sum}}`,
			`POST /o/7%2F8?by=A+%22B%22&t=a+b&t=x12.5 {"sum":12.5,"who":"Mr A \"B\""}`,
		},
		{"base", "${base}/o/${sum * 2}", "${json}", `POST /o/25 {"a":1}`},
		{"erp.example", "http://erp.example", `{"${n}": [1]}`, `POST / {"7/8":[1]}`},
	} {
		url, requests := foreigntest.OtherSystem(t, 200, `{"id":3}`)
		file := process(httpTask("requestMethod", "POST", "requestUrl", c.url, "requestBody", c.body,
			"saveResponseParameters", "true"), "s post e")
		run := foreigntest.StartConnected(t, map[string]string{c.connection: url}, given, file).Answered().Expect("completed")
		if got := <-requests; got != c.want {
			t.Errorf("sent %s, want %s", got, c.want)
		}
		if kept := run.Instance().Variables; kept["postResponseBody"] != `{"id":3}` || kept["postResponseStatusCode"] != 200 {
			t.Errorf("kept %v", kept)
		}
	}
}

func TestABoundaryEventCatchesAStatusByFlowablesName(t *testing.T) {
	url, _ := foreigntest.OtherSystem(t, 404, "")
	file := process(httpTask("requestUrl", "http://erp.example/x")+tasks("ask")+
		`<boundaryEvent id="none" attachedToRef="post"><errorEventDefinition errorRef="HTTP404"/></boundaryEvent>
		<sequenceFlow sourceRef="none" targetRef="ask"/>`, "s post e")
	foreigntest.StartConnected(t, map[string]string{"erp.example": url}, nil, file).Answered().Expect("running ask")
}

func TestAnHTTPTaskNamesItsConnectionAndKeepsNoSecret(t *testing.T) {
	for url, says := range map[string]string{
		"https://me:zymosis@erp.example/x": `connection \"erp.example\", with the URL https://erp.example and ` +
			`the headers of the original (Authorization, X-Key)`,
		"https://${tenant}.example/x": "it is a job and not an http node",
	} {
		file := process(httpTask("requestUrl", url, "requestHeaders", "X-Key: zymosis\nContent-Type: text/xml"), "s post e")
		_, drafts, err := formats.New().Read(api.File{Source: []byte(file)})
		whole, _ := json.Marshal(drafts)
		if err != nil || !strings.Contains(string(whole), says) ||
			strings.Contains(says, "connection") && strings.Contains(string(whole), "zymosis") {
			t.Errorf("%s: %s, %v", url, whole, err)
		}
	}
}
