package retell

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/text/translate"
)

func reader(language translate.Language) Reader {
	names := map[string]string{"mia": "Mia Keller", "leave": "Time off", "48h": "2 days"}
	return Reader{Language: language, Name: func(_ Kind, id string) string { return names[id] }}
}

func TestAMessageIsRetoldWithItsParts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ message, english, chinese string }{
		{`mia already has a voice in "review"`, "Mia Keller already takes part in this step", "Mia Keller已参与此步骤"},
		{
			`cannot cancel: instance "01J" is completed`,
			"cannot cancel: this request is completed", "无法取消：这个申请已完成",
		},
		{
			`cannot start "leave": it is suspended; activate it first`,
			"“Time off” cannot be started: it is suspended, and must be activated first", "无法发起“Time off”：它已暂停，须先启用",
		},
		{
			`the deadline for "review" is too long; the most is 48h`,
			"the deadline is too long; the most is 2 days", "期限太长；最长是 2 days",
		},
		{
			`node "a": the scale of the input "sum" is 9; write a number from 0 to 6`,
			`The step “a”: the scale of the input "sum" is 9; write a number from 0 to 6`,
			"步骤“a”：输入“sum”的小数位数为 9；请写 0 到 6 之间的数",
		},
		{
			"the expression `a > 1` failed: cannot compare a string with a number",
			"the expression `a > 1` failed: cannot compare a string with a number", "表达式 `a > 1` 出错：无法比较字符串与数字",
		},
		{
			"mia may not delete instances: that takes the role admin",
			"Mia Keller may not delete requests: that takes the role admin", "Mia Keller无权删除申请：这需要 admin 角色",
		},
	} {
		for language, want := range map[translate.Language]string{
			translate.English: c.english, translate.Chinese: c.chinese,
		} {
			if got := reader(language).Message(c.message); got != want {
				t.Errorf("%s\n got %s\nwant %s", c.message, got, want)
			}
		}
	}
}

func TestOtherPeoplesTextStaysAsItIs(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"the bank is closed and will not open":                     "the bank is closed and will not open",
		`there is no user "there is no user \"{1}\""`:              `没有用户"there is no user \"{1}\""`,
		`there is no calendar "the title"`:                         "没有日历“the title”",
		`job "pay" failed on attempt 3, its last: no such account`: "作业“pay”在第 3 次（最后一次）尝试时失败：no such account",
		"the expression `the title` failed: division by zero":      "表达式 `the title` 出错：除数为零",
		"": "",
	} {
		if got := reader(translate.Chinese).Message(message); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
}

// A format that another one overshadows would be told in the wrong words.
func TestEachFormatIsKnownAgainAndSpeaksPlainly(t *testing.T) {
	t.Parallel()
	samples := map[verb]string{part: "X%d", excerpt: "Y%d", quotation: `"Z%d"`, number: "%d"}
	engineWords := regexp.MustCompile(`\b(has a voice|work items?|executors?|If-Match|ETag)\b|(^| )instances?\b`)
	for _, f := range formats() {
		parts := []string{f.literals[0]}
		for i, v := range f.verbs {
			parts = append(parts, fmt.Sprintf(samples[v], i), f.literals[i+1])
		}
		message := strings.Join(parts, "")
		if read := recognise(message); read.explained < f.size {
			t.Errorf("%s is read as %v", message, read)
		}
		if word := engineWords.FindString(Reader{}.Message(message)); word != "" {
			t.Errorf("%s is told with %q", message, word)
		}
	}
}

func TestAMessageWithCountlessReadingsIsGivenUp(t *testing.T) {
	t.Parallel()
	r := recogniser{known: map[string]reading{}}
	r.read(strings.Repeat("a or b and c of d: ", 400))
	if len(r.known) > mostTries+1 {
		t.Errorf("%d parts were read", len(r.known))
	}
}

func BenchmarkRetelling(b *testing.B) {
	for name, message := range map[string]string{
		"usual": `node "a": the scale of the input "sum" is 9; write a number from 0 to 6`,
		"worst": strings.Repeat("a or b and c of d: ", 400),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				reader(translate.Chinese).Message(message)
			}
		})
	}
}
