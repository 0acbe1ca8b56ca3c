package bpmn_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

const opening = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:x="http://flowable.org/bpmn">`

// process wraps elements, which begin on line 2, and the flows of paths such as "s a e".
func process(elements string, paths ...string) string {
	return opening + `<process id="p" name="审批"><startEvent id="s"/><endEvent id="e"/>` + "\n" + elements +
		flows(paths...) + `</process></definitions>`
}

func flows(paths ...string) string {
	var out strings.Builder
	for _, path := range paths {
		for ids := strings.Fields(path); len(ids) > 1; ids = ids[1:] {
			fmt.Fprintf(&out, `<sequenceFlow sourceRef=%q targetRef=%q/>`, ids[0], ids[1])
		}
	}
	return out.String()
}

func read(t testing.TB, source string) model.Draft {
	t.Helper()
	return foreigntest.Read(t, bpmn.Materializer{}, source)
}

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	plain := process(`<userTask id="a" x:assignee="${老板}"/>`, "s a e")
	encoded := func(label string, as encoding.Encoding) string {
		text, err := as.NewEncoder().String(`<?xml version="1.0" encoding="` + label + `"?>` + plain)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, source := range map[string]string{
		"GBK":                    encoded("GBK", simplifiedchinese.GBK),
		"UTF-16":                 encoded("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-8 that says UTF-16": encoded("utf-16", unicode.UTF8),
		"mark over declaration":  encoded("ISO-8859-1", unicode.UTF8BOM),
		"CRLF":                   strings.ReplaceAll(plain, "\n", "\r\n"),
		"Activiti":               strings.Replace(plain, "flowable.org/bpmn", "activiti.org/bpmn", 1),
		"Camunda":                strings.Replace(plain, "flowable.org/bpmn", "camunda.org/schema/1.0/bpmn", 1),
	} {
		if got := read(t, source); !reflect.DeepEqual(got, read(t, plain)) ||
			!(bpmn.Materializer{}).Recognizes([]byte(source)) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	foreigntest.ExpectNode(t, read(t, plain), "a", `{"assignee": "老板"}`)
	if other := read(t, strings.Replace(plain, "flowable.org", "example.org", 1)); other.Model.Nodes[2].Assignee != "" {
		t.Error("an attribute was matched by its prefix")
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		source string
		line   int
		words  string
	}{
		{"", 1, "no XML element"},
		{"\n<!DOCTYPE d [<!ENTITY a 'b'>]>" + opening, 2, "DTD"},
		{"<html/>", 1, "root is <html>"},
		{"<definitions/>", 1, "namespace"},
		{opening + "<process id='empty'/></definitions>", 1, "no process"},
		{process("\n<task></tusk>"), 3, "malformed"},
		{process("<task name='caf\xe9'/>"), 2, "not UTF-8"},
		{process("<userTask y:assignee='ana'/>"), 2, "xmlns:y"},
		{`<?xml version="1.0" encoding="klingon"?><a/>`, 1, "klingon"},
		{process("") + "\n" + process(""), 3, "follows the root"},
		{process(strings.Repeat("<subProcess>", 100_000)), 2, "nest"},
	} {
		foreigntest.ExpectRefusal(t, bpmn.Materializer{}, c.source, c.line, c.words)
	}
}

func TestEachProcessWithContentsIsADraft(t *testing.T) {
	drafts, err := bpmn.Materializer{}.Materialize([]byte(opening +
		`<process id="a"><startEvent/></process><process id="pool"><laneSet/></process><process id="b"><startEvent/>` +
		`</process></definitions>`))
	if err != nil || len(drafts) != 2 || drafts[1].Model.ID != "b" || !drafts[1].Model.Options.UsableAsActivity {
		t.Errorf("got %+v, %v", drafts, err)
	}
}

func TestTheAuthorsDrawingIsKept(t *testing.T) {
	shape := func(id, x string) string {
		return `<d:BPMNShape bpmnElement="` + id + `"><c:Bounds x="` + x + `" y="2" width="30" height="40"/></d:BPMNShape>`
	}
	diagram := `<d:BPMNDiagram xmlns:d="http://www.omg.org/spec/BPMN/20100524/DI"
	  xmlns:c="http://www.omg.org/spec/DD/20100524/DC"
		xmlns:i="http://www.omg.org/spec/DD/20100524/DI"><d:BPMNPlane>%s</d:BPMNPlane></d:BPMNDiagram>`
	source := process(
		`<subProcess id="a"><startEvent id="inside"/></subProcess><sequenceFlow id="f" sourceRef="s" targetRef="a"/>`,
		"a e")
	draft := read(t, strings.Replace(source, "</definitions>",
		fmt.Sprintf(diagram, shape("inside", "9"))+
			fmt.Sprintf(diagram,
				shape("s", "1.5")+shape("e",
					"NaN")+`<d:BPMNEdge bpmnElement="f"><i:waypoint x="1" y="2"/><i:waypoint x="3" y="4"/></d:BPMNEdge>`)+
			"</definitions>", 1))
	foreigntest.ExpectNode(t, draft, "s", `{"bounds": {"x": 1.5, "y": 2, "width": 30, "height": 40}}`)
	foreigntest.ExpectNode(t, draft, "e", `{"bounds": {"x": 0, "y": 2, "width": 30, "height": 40}}`)
	if points := draft.Model.Lines[0].Points; !reflect.DeepEqual(points, []model.Point{{X: 1, Y: 2}, {X: 3, Y: 4}}) {
		t.Errorf("the flow's course is %v", points)
	}
	if inside := draft.Model.Nodes[2].Nodes[0]; inside.Bounds != nil {
		t.Errorf("a node has a place in another drawing: %v", inside.Bounds)
	}
}

func FuzzAnyFileGetsAVerdict(f *testing.F) {
	for _, c := range mappings {
		f.Add([]byte(process(c.elements, "s a e")))
	}
	for _, c := range refusals {
		f.Add([]byte(process(c.elements, "s a e")))
	}
	f.Fuzz(func(t *testing.T, source []byte) { foreigntest.Survive(t, bpmn.Materializer{}, source) })
}

func BenchmarkMaterialize(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var elements strings.Builder
		for i := range size {
			fmt.Fprintf(&elements, `<userTask id="t%d" x:assignee="${boss}"/>
				<sequenceFlow sourceRef="t%[1]d" targetRef="t%d"><conditionExpression>${amount > %[1]d}</conditionExpression>
				  </sequenceFlow>`, i, i+1)
		}
		source := []byte(process(elements.String()+fmt.Sprintf(`<task id="t%d"/>`, size), "s t0", fmt.Sprintf("t%d e", size)))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := (bpmn.Materializer{}).Materialize(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
