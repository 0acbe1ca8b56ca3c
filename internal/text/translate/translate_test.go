package translate

import (
	"fmt"
	"testing"
)

func TestAPhraseIsSaidAsWritten(t *testing.T) {
	for _, said := range []struct{ got, want string }{
		{English.Say("Line %d", 1234), "Line 1234"},
		{Chinese.Say("Line %d", 1234), "第 1234 行"},
		{Chinese.Say("%.1f s", 1234.56), "1234.6 秒"},
		{Language("fr").Say("Line %d", 1), "Line 1"},
		{English.Say("people|%d more", 2), "2 more"},
		{Chinese.Say("people|%d more", 2), "另外 2 人"},
		{Chinese.Say("%d more", 2), "另外 2 个"},
	} {
		if said.got != said.want {
			t.Errorf("got %q, want %q", said.got, said.want)
		}
	}
}

func TestUsersTextIsNeverAFormat(t *testing.T) {
	const text = "100%s | ${x} %!"
	if got := Chinese.Say("%s ago", text); got != text+"前" {
		t.Errorf("as an argument: %q", got)
	}
	if got := Chinese.Say(text); got != text {
		t.Errorf("in place of a phrase: %q", got)
	}
}

func TestThePrinterSaysEveryPhraseAsFmtDoes(t *testing.T) {
	for phrase, translation := range chinese() {
		var args []any
		for i, verb := range placeholders(phrase.english()) {
			args = append(args, map[byte]any{'s': fmt.Sprint("text", i), 'd': 1000 + i, 'f': 1234.5}[verb[len(verb)-1]])
		}
		for language, format := range map[Language]string{English: phrase.english(), Chinese: translation} {
			if got, want := language.Say(phrase, args...), fmt.Sprintf(format, args...); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestTheFirstLanguageThatIsSpokenIsPreferred(t *testing.T) {
	for header, want := range map[string]Language{
		"": English, "fr, zh-TW;q=0.8, en;q=0.5": Chinese, "en-GB, zh;q=0.9": English, ";;": English,
	} {
		if got := Preferred(header); got != want {
			t.Errorf("%q gives %s", header, got)
		}
	}
}
