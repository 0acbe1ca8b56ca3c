package story

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// history reads events written as "ACTOR TYPE DATA", one a line.
func history(script string) (all []api.Event) {
	for line := range strings.Lines(strings.TrimSpace(script)) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		all = append(all, api.Event{Actor: parts[0], Type: parts[1], Data: json.RawMessage(parts[2])})
	}
	return all
}

func noPast(api.Event) []api.Event { return nil }

func TestEveryFactIsTold(t *testing.T) {
	for _, eventType := range events.Types() {
		for _, language := range []translate.Language{translate.English, translate.Chinese} {
			act := TellActs([][]api.Event{history("ana " + eventType + " {}")}, noPast, Options{Language: language})[0]
			text := act.Headline.Text + act.Lines[0].Text
			if strings.Contains(text, "%!") || strings.Contains(text, eventType) {
				t.Errorf("%s is told as %q", eventType, text)
			}
		}
	}
}

func TestTheStorySaysWhyALineWasTaken(t *testing.T) {
	m := &model.Model{
		Nodes: []model.Node{
			{ID: "size", Name: "Size", Type: model.Gateway}, {ID: "both", Name: "Both", Type: model.Gateway, Split: model.And},
		},
		Lines: []model.Line{
			{From: "size", To: "small", Default: true},
			{From: "size", To: "large", Condition: `amount > 1000 && kind != "note"`},
			{From: "size", To: "middle", Condition: "amount > 100"},
			{From: "size", To: "redo", On: model.Reject},
			{From: "both", To: "a", Condition: "false"}, {From: "both", To: "b"},
		},
	}
	const begin = `lin InstanceStarted {"definitionId":"d","version":1,"variables":{"amount":1,"note":"not read"}}
		ada VariablesPatched {"variables":{"amount":500}}` + "\n"
	exit := func(to string) string {
		return `lin NodePassed {"visit":2,"node":"size","exits":[{"line":"size-` + to + `","to":"` + to + `"}]}`
	}
	for _, c := range []struct{ script, want string }{
		{exit("middle"), `From "Size" it went to "middle", because amount > 100 held (amount = 500).`},
		{exit("small"), `From "Size" it went to "small", because amount > 1000 && kind != "note" ` +
			`and amount > 100 did not hold (amount = 500).`},
		{
			`mia ChoicesMade {"node":"size","route":"size-middle"}` + "\n" + exit("middle"),
			`From "Size" it went to "middle", because mia chose that way.`,
		},
		{
			`mia NodeLeft {"node":"size","outcome":"reject","exits":[{"line":"size-redo","to":"redo"}]}`,
			`From "Size" it went to "redo", because it was rejected.`,
		},
		{
			`lin NodePassed {"node":"both","exits":[{"line":"both-a","to":"a"},{"line":"both-b","to":"b"}]}`,
			`From "Both" it went to "a" and "b" side by side.`,
		},
		{
			`lin NodeEntered {"visit":1,"node":"each","locals":{"amount":101}}` + "\n" +
				strings.Replace(exit("middle"), "{", `{"scope":1,`, 1),
			`From "Size" it went to "middle", because amount > 100 held (amount = 101).`,
		},
	} {
		lines := Tell(history(begin+c.script), Options{Model: func(string) *model.Model { return m }})
		if last := lines[len(lines)-1]; last.Text != c.want || last.Minor {
			t.Errorf("got  %s\nwant %s", last.Text, c.want)
		}
	}
}

func TestAStoryOutlivesItsModel(t *testing.T) {
	past := history(`
		lin InstanceStarted {"definitionId":"leave","version":2,"name":"年假","starter":"lin"}
		lin NodeEntered {"visit":1,"node":"boss"}
		lin WorkItemOpened {"item":1,"visit":1,"node":"boss","name":"主管审批","assignee":"mia"}
		ada WorkItemFinished {"item":1,"node":"boss","outcome":"reject","comment":"100% no"}
		ada FromALaterRelease {}`)
	var told []string
	name := func(id string) string { return map[string]string{"lin": "林"}[id] }
	for _, line := range Tell(past, Options{Language: translate.Chinese, Name: name}) {
		if !line.Minor {
			told = append(told, line.Text+line.Comment)
		}
	}
	want := []string{
		"林 发起了“年假”（leave 第 2 版）。", "“主管审批”交由 mia 处理。", "ada 驳回了“主管审批”（代 mia）。100% no", "ada 记录了 FromALaterRelease。",
	}
	if !slices.Equal(told, want) {
		t.Errorf("got %q", told)
	}
}
