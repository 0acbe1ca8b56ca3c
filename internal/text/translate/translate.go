// Package translate says the product's own words in a reader's language. Code and templates hold the English, which
// is the key to a catalogue file for each other language.
package translate

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Language is one that the product speaks. Any other value means English.
type Language string

// The languages.
const (
	English Language = "en"
	// Chinese is Simplified Chinese.
	Chinese Language = "zh"
)

// Tag is the language's name in HTML and in mail.
func (l Language) Tag() language.Tag {
	if l == Chinese {
		return language.SimplifiedChinese
	}
	return language.English
}

// Preferred is the first language of an Accept-Language header that the product speaks, or English.
func Preferred(header string) Language {
	const longest = 512
	tags, _, _ := language.ParseAcceptLanguage(header[:min(len(header), longest)])
	for _, tag := range tags {
		base, _ := tag.Base()
		if spoken := Language(base.String()); spoken == English || spoken == Chinese {
			return spoken
		}
	}
	return English
}

// Phrase is English text, perhaps a format, and the key of its translation. Where the same English has two
// translations, a word before a bar tells them apart and is not shown: "people|%d more".
//
// Write each as a literal where a test finds it: given to a function that takes a Phrase, converted to one, or after t
// in a template. Users' text is never a phrase, only an argument.
type Phrase string

func (p Phrase) english() string {
	if _, text, found := strings.Cut(string(p), "|"); found && p.Known() {
		return text
	}
	return string(p)
}

// Known reports whether the text is one of the product's phrases.
func (p Phrase) Known() bool { return chinese()[p] != "" }

// Say gives the phrase in the language, with its arguments written as fmt writes them. Without arguments, nothing is
// read as a format.
func (l Language) Say(p Phrase, args ...any) string {
	english := p.english()
	if len(args) == 0 && strings.Contains(english, "%") {
		return english
	}
	wrapped := make([]any, len(args))
	for i, arg := range args {
		wrapped[i] = ungrouped{arg}
	}
	return printers()[l.Tag()].Sprintf(message.Key(string(p), english), wrapped...)
}

// ungrouped keeps a printer from grouping a number's digits: line 1234 is not line 1,234.
type ungrouped struct{ value any }

func (u ungrouped) Format(state fmt.State, verb rune) {
	fmt.Fprintf(state, fmt.FormatString(state, verb), u.value)
}
