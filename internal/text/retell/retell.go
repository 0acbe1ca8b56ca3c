// Package retell gives the engine's messages in a reader's language and in an office's words.
//
// The engine writes refusals, problems and incidents in English, for programs, and the log keeps them so. They are
// therefore recognised by the formats that made them, parts within parts, rather than translated where they arise.
// What no format accounts for, such as users' text or another server's answer, stays as it is.
package retell

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/text/translate"
)

// Kind is what an argument stands for, if people have other words for it.
type Kind string

// The kinds, as the catalogues write them: {1:person}.
const (
	Person     Kind = "person"
	Workflow   Kind = "workflow"
	Department Kind = "department"
	Duration   Kind = "duration"
	Step       Kind = "step"
	Line       Kind = "line"
)

// Reader is whom a message is for.
type Reader struct {
	Language translate.Language
	// Name gives what the reader calls something. Without it, ids are shown.
	Name func(kind Kind, id string) string
}

// Message retells one message. Its cost is bounded, whatever the message holds.
func (r Reader) Message(message string) string {
	return r.say(recognise(message))
}

var placeholder = regexp.MustCompile(`\{(\d)(?::([a-z]+))?\}`)

func (r Reader) say(read reading) string {
	if read.format == nil {
		return read.text
	}
	wording := read.format.english
	if r.Language == translate.Chinese {
		wording = read.format.chinese
	}
	return placeholder.ReplaceAllStringFunc(wording, func(written string) string {
		parts := placeholder.FindStringSubmatch(written)
		number, _ := strconv.Atoi(parts[1]) // It is a digit.
		return r.sayArgument(read.arguments[number-1], Kind(parts[2]))
	})
}

func (r Reader) sayArgument(argument reading, kind Kind) string {
	if !argument.quoted && (kind == "" || kind == Duration && argument.format != nil) {
		return r.say(argument)
	}
	text := argument.text
	if argument.quoted {
		text, _ = strconv.Unquote(text) // It was read as a quotation.
	}
	if kind != "" && r.Name != nil {
		text = cmp.Or(r.Name(kind, text), text)
	}
	switch {
	case kind == Person || kind == Duration:
		return text
	case kind == "" && (r.Language != translate.Chinese || strings.Contains(argument.text, `\`)):
		return argument.text // Escapes show what could not be seen.
	}
	return "“" + text + "”"
}
