package instance

import (
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// What one answer may spend on each kind of part, in bytes of JSON.
const (
	formsPerAnswer  = 3 << 20
	peoplePerAnswer = 1 << 20
	textPerAnswer   = 2 << 20
	// smallPart is the size up to which a part is always given, and to which one that does not fit is cut.
	smallPart = 256
)

// Allowance bounds one answer that holds many work items, each of which would repeat its form, its candidates and its
// names. Once one kind of part has had its share, a large form is left out, and long lists of candidates and long
// texts are cut short. An item that is read by itself is always whole. The zero Allowance is an unspent one.
type Allowance struct {
	forms, people, texts int
	// cuts counts the parts that were left out or cut short.
	cuts int
	// unlimited is for an item that is read by itself.
	unlimited bool
}

// Present is [Item.Present] for one of the answer's items.
func (a *Allowance) Present(item *Item, of *api.Instance, g *graph.Graph) api.WorkItem {
	before := a.cuts
	shown := item.present(of, g, a)
	shown.Abridged = a.cuts > before
	return shown
}

// take pays for a part from what its kind has spent, and reports whether it may be given whole.
func (a *Allowance) take(spent *int, share, size int) bool {
	if size <= smallPart || a.unlimited {
		return true
	}
	if *spent+size > share {
		return false
	}
	*spent += size
	return true
}

func (a *Allowance) text(text string) string {
	const mostPerByte = len(`\u0000`)
	if len(text) <= smallPart/mostPerByte {
		return text
	}
	// Its length spares measuring a text that cannot fit.
	mayFit := a.unlimited || len(text) <= smallPart || a.texts+len(text) <= textPerAnswer
	if mayFit && a.take(&a.texts, textPerAnswer, values.Size(text)) {
		return text
	}
	a.cuts++
	short := text[:min(len(text), smallPart)]
	for values.Size(short) > smallPart {
		short = short[:len(short)*3/4]
	}
	return strings.ToValidUTF8(short, "") + "…"
}

func (a *Allowance) candidates(people events.People) api.People {
	if !a.take(&a.people, peoplePerAnswer, listBytes(people.UserIDs)+listBytes(people.GroupIDs)) {
		a.cuts++
		people = events.People{UserIDs: firstFew(people.UserIDs), GroupIDs: firstFew(people.GroupIDs)}
	}
	users, groups, departments := people.Split()
	return api.People{UserIDs: users, GroupIDs: groups, DepartmentIDs: departments}
}

func listBytes(ids []string) (size int) {
	for _, id := range ids {
		size += len(id) + len(`"",`)
	}
	return size
}

// firstFew keeps at least one, so that a list that is cut short does not read as nobody.
func firstFew(ids []string) []string {
	count := min(len(ids), 1)
	for count < len(ids) && listBytes(ids[:count+1]) <= smallPart/2 {
		count++
	}
	return ids[:count]
}

func (a *Allowance) presentWithHandovers(item *Item, of *api.Instance, g *graph.Graph) api.WorkItem {
	before := a.cuts
	shown := item.present(of, g, a)
	for _, handover := range item.Handovers {
		handover.Comment = a.text(handover.Comment)
		shown.Handovers = append(shown.Handovers, handover)
	}
	if item.Added != nil {
		shown.Added = new(*item.Added)
		shown.Added.Comment = a.text(item.Added.Comment)
	}
	shown.Abridged = a.cuts > before
	return shown
}
