package console

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/flowledger/flowledger/api"
)

// suggestion is one entry in a people picker's list.
type suggestion struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Apart string `json:"apart"`
}

// apart is what tells two of one name apart.
func apart(person api.Colleague) string {
	if person.Department == "" {
		return person.ID
	}
	return person.Department + " · " + person.ID
}

// suggestPeople answers the people picker. Whoever has the very id comes first, so everyone can be reached however many
// share their name.
func (v *visit) suggestPeople() error {
	const most = 30
	search := v.text("q")
	found, err := v.session.Colleagues(v.ctx, api.UserQuery{Paging: api.Paging{Limit: most}, Search: search})
	if err != nil {
		return err
	}
	if exact := v.colleague(search); exact.ID != "" && !exact.Disabled {
		found.Items = slices.Insert(slices.DeleteFunc(found.Items, func(c api.Colleague) bool { return c.ID == exact.ID }),
			0, exact)
	}
	suggestions := make([]suggestion, len(found.Items))
	for i, person := range found.Items {
		suggestions[i] = suggestion{person.ID, person.Name, apart(person)}
	}
	v.writer.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.writer).Encode(suggestions) // A visitor who has gone needs no answer.
	return nil
}

// searchSuffix names the text box of a people picker.
const searchSuffix = ".search"

// picked gives those ticked in a picker, and the enabled one whom its text names. The
// engine takes any id, so half a name must not get there: the item would go to nobody.
func (v *visit) picked(name string) []string {
	search := v.text(name + searchSuffix)
	if search == "" {
		return v.form[name]
	}
	person := v.colleague(search)
	if person.ID == "" {
		// If the list cannot be read, the text names nobody.
		found, _ := v.session.Colleagues(v.ctx, api.UserQuery{Paging: api.Paging{Limit: 2}, Search: search})
		if len(found.Items) == 1 {
			person = found.Items[0]
		}
	}
	if person.ID == "" || person.Disabled {
		v.faults[name] = v.t("That does not name one person. Pick someone from the list.")
		return nil
	}
	v.form.Del(name + searchSuffix)
	v.form[name] = append(slices.DeleteFunc(v.form[name], func(id string) bool { return id == person.ID }), person.ID)
	return v.form[name]
}

// pickedOne gives the person picked last, or nothing.
func (v *visit) pickedOne(name string) string {
	people := v.picked(name)
	if len(people) == 0 {
		return ""
	}
	v.form.Set(name, people[len(people)-1])
	return v.form.Get(name)
}

// mustPick is pickedOne for a picker that may not be left empty.
func (v *visit) mustPick(name string) (string, error) {
	person := v.pickedOne(name)
	if person == "" {
		v.faults[name] = cmp.Or(v.faults[name], v.t("Pick a person."))
	}
	return person, v.checkFaults()
}
