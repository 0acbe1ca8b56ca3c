package story

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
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

func (t *teller) node(id string) string {
	if node := t.nodes[id]; node != nil {
		return t.quote(cmp.Or(node.Name, id))
	}
	return t.quote(id)
}

func (t *teller) person(id string) string {
	if t.Name != nil {
		return cmp.Or(t.Name(id), id)
	}
	return id
}

// actor is the subject of a sentence.
func (t *teller) actor() string {
	if t.event.Actor == instance.SystemActor {
		return t.words("The system")
	}
	return t.person(t.event.Actor) + t.optional(" (via %s)", t.event.Via)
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
		names = append(names, t.words("the department %s", department))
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

func (t *teller) values(variables model.Variables) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		pairs = append(pairs, name+" = "+shortJSON(variables[name]))
	}
	return t.and(pairs)
}

func shortJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was read from JSON.
	short := []rune(strings.TrimSuffix(text.String(), "\n"))
	if len(short) > longestValue {
		short = append(short[:longestValue], '…')
	}
	return string(short)
}

// given is the end of a sentence about something that brought variables.
func (t *teller) given(variables model.Variables) string {
	return t.optional(", with %s", t.values(variables))
}

func (t *teller) time(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.In(t.Zone).Format(time.DateTime)
}
