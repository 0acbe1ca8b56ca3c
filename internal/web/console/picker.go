package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/api"
)

// suggestPeople answers the people picker.
func (v *visit) suggestPeople() error {
	found, err := v.session.Colleagues(v.ctx, api.UserQuery{Paging: api.Paging{Limit: 8}, Search: v.text("q")})
	if err != nil {
		return err
	}
	v.writer.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.writer).Encode(found.Items) // A visitor who has gone needs no answer.
	return nil
}

// searchSuffix names the text box of a people picker.
const searchSuffix = ".search"

// picked gives those ticked in a picker, and the one whom its text names. The
// engine takes any id, so half a name must not get there: the item would go to nobody.
func (v *visit) picked(name string) []string {
	search := v.text(name + searchSuffix)
	if search == "" {
		return v.form[name]
	}
	person, err := v.session.Colleague(v.ctx, search)
	if errors.Is(err, api.NotFound) {
		var found api.Page[api.Colleague]
		found, err = v.session.Colleagues(v.ctx, api.UserQuery{Paging: api.Paging{Limit: 2}, Search: search})
		if len(found.Items) == 1 {
			person = found.Items[0]
		}
	}
	if err != nil || person.ID == "" {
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
