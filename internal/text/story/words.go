package story

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

const (
	// A sentence names this many things of a list, and this many characters of a value.
	longestList  = 12
	longestValue = 80
)

func (t *teller) words(p translate.Phrase, args ...any) string { return t.Language.Say(p, args...) }

func (t *teller) say(p translate.Phrase, args ...any) Line { return Line{Text: t.words(p, args...)} }

// optional gives the phrase around a text, or nothing if there is no text.
func (t *teller) optional(p translate.Phrase, text string) string {
	if text == "" {
		return ""
	}
	return t.words(p, text)
}

func (t *teller) quote(text string) string { return t.words(`"%s"`, text) }

// unnamed holds what to call the nodes that designers seldom name.
var unnamed = map[model.NodeType]translate.Phrase{
	model.Start: translate.Phrase("step|Start"), model.End: translate.Phrase("step|End"),
	model.Gateway: translate.Phrase("step|Fork"),
}

func (t *teller) node(id string) string {
	node := t.nodes[id]
	switch {
	case node == nil:
		return t.quote(id)
	case node.Name == "" && unnamed[node.Type] != "":
		return t.quote(t.words(unnamed[node.Type]))
	}
	return t.quote(cmp.Or(node.Name, id))
}

func (t *teller) nameOf(kind retell.Kind, id string) string {
	if t.NameOf != nil {
		return t.NameOf(kind, id)
	}
	return id
}

// retell gives a message of the engine in the reader's words.
func (t *teller) retell(message string) string {
	return retell.Reader{Language: t.Language, Name: t.NameOf}.Message(message)
}

func (t *teller) person(id string) string {
	if t.Name != nil && id != "" {
		return cmp.Or(t.Name(id), id)
	}
	return id
}

// actor is the subject of a sentence.
func (t *teller) actor() string {
	if t.alone != nil {
		t.alone.actor = true
	}
	if t.event.Actor == instance.SystemActor {
		return t.words("The system")
	}
	return t.person(t.event.Actor) + t.optional(" (via %s)", t.person(t.event.Via))
}

// anyOf names people of whom one is to act, and allOf people who all are.
func (t *teller) anyOf(people events.People) string {
	return t.list(t.names(people), " or ")
}

func (t *teller) allOf(people events.People) string { return t.and(t.names(people)) }

func (t *teller) names(people events.People) (names []string) {
	for _, user := range people.UserIDs {
		names = append(names, t.person(user))
	}
	_, groups, departments := people.Split()
	for _, group := range groups {
		names = append(names, t.words("the group %s", group))
	}
	for _, department := range departments {
		names = append(names, t.words("the department %s", t.nameOf(retell.Department, department)))
	}
	return names
}

func (t *teller) and(things []string) string { return t.list(things, " and ") }

func (t *teller) list(things []string, beforeLast translate.Phrase) string {
	if len(things) > longestList {
		things = append(things[:longestList:longestList], t.words("%d more", len(things)-longestList))
	}
	last := len(things) - 1
	if last < 1 {
		return strings.Join(things, "")
	}
	return strings.Join(things[:last], t.words(", ")) + t.words(beforeLast) + things[last]
}

// values gives variables by their fields' labels. A sentence that stands alone has only the labels.
func (t *teller) values(variables model.Variables) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if t.alone != nil {
			pairs = append(pairs, t.label(name))
		} else {
			pairs = append(pairs, t.label(name)+" = "+t.value(name, variables[name]))
		}
	}
	return t.and(pairs)
}

func (t *teller) label(name string) string { return cmp.Or(t.fields[name].Label, name) }

func (t *teller) labels(names []string) string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = t.label(name)
	}
	return t.and(labels)
}

// value writes a field's value as its form would, and any other as JSON.
func (t *teller) value(name string, value any) string {
	field, declared := t.fields[name]
	text, isText := value.(string)
	if !declared || value == nil {
		return shortJSON(value)
	}
	read := t.reader().Value(field, value)
	short := shortened(strings.Join(strings.Fields(read), " "))
	if isText && read == text {
		return t.quote(short)
	}
	return short
}

func (t *teller) reader() readable.Reader {
	department := func(id string) string { return t.nameOf(retell.Department, id) }
	return readable.Reader{Language: t.Language, Zone: t.Zone, User: t.person, Department: department}
}

func shortJSON(value any) string {
	text, _ := values.JSON(value) // It was read from JSON.
	return shortened(string(text))
}

func shortened(text string) string { return readable.Shorten(text, longestValue) }

// given is the end of a sentence about something that brought variables.
func (t *teller) given(variables model.Variables) string {
	if t.alone != nil {
		return ""
	}
	return t.optional(", with %s", t.values(variables))
}

func (t *teller) time(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return t.reader().Time(at)
}

func (t *teller) duration(written model.Duration) string {
	length, err := schedule.ParseDuration(written)
	if err != nil {
		return string(written)
	}
	return readable.Duration(t.Language, length)
}
