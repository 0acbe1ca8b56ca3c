package console

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// attributePrefix is followed by an attribute's name, in the name of its control.
const attributePrefix = "attribute."

// profileForm is what the user's page needs for their profile.
type profileForm struct {
	Departments, Languages []option
	// Attributes are the names of those that the user has.
	Attributes []string
}

// profileForm also fills the controls, unless they hold what was posted.
func (v *visit) profileForm(user api.User) (profileForm, error) {
	o, err := v.organisation()
	if err != nil {
		return profileForm{}, err
	}
	if !v.posted() && user.ID != "" {
		v.form.Set("email", user.Email)
		v.form.Set("locale", user.Locale)
		v.form.Set("department", user.Department)
	}
	for name, value := range user.Attributes {
		if !v.form.Has(attributePrefix + name) {
			v.form.Set(attributePrefix+name, values.Text(value))
		}
	}
	return profileForm{
		Departments: o.options(v.t("department|None"), ""), Languages: v.languages(user.Locale),
		Attributes: slices.Sorted(maps.Keys(user.Attributes)),
	}, nil
}

// readProfile changes only what the form has a control for. An attribute whose text is as it was keeps its type.
func (v *visit) readProfile(put *api.PutUser) error {
	for name, field := range map[string]**string{
		"email": &put.Email, "locale": &put.Locale, "department": &put.Department,
	} {
		if v.form.Has(name) {
			*field = new(v.text(name))
		}
	}
	if directory.CheckEmail(v.text("email")) != nil {
		v.faults["email"] = v.t("Write one address, such as ana@example.com.")
	}
	if v.form.Has("untie") {
		put.SingleSignOn = new(false)
	}
	put.Attributes = model.Variables{}
	if v.id() != "" {
		known, err := v.session.User(v.ctx, v.id())
		if err != nil && !errors.Is(err, api.NotFound) {
			return err
		}
		maps.Copy(put.Attributes, known.Attributes)
	}
	for name, value := range put.Attributes {
		control, was := attributePrefix+name, strings.TrimSpace(strings.ReplaceAll(values.Text(value), "\r\n", "\n"))
		switch text := v.text(control); {
		case !v.form.Has(control) || text == was:
		case text == "":
			delete(put.Attributes, name)
		default:
			put.Attributes[name] = retyped(value, text)
		}
	}
	switch name, text := v.text("attributeName"), v.text("attributeText"); {
	case name != "" && text != "":
		put.Attributes[name] = text
	case name != "":
		v.faults["attributeText"] = v.t("Fill this in.")
	case text != "":
		v.faults["attributeName"] = v.t("Fill this in.")
	}
	return nil
}

// retyped keeps a number a number and a list a list, if the new text reads as JSON, since models compute with them.
func retyped(old any, text string) any {
	value, fault := readValue(model.TypeAny, text)
	if _, isText := old.(string); isText || fault != "" {
		return text
	}
	return value
}
