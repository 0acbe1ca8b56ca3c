package console

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

const (
	// maxFormBytes leaves room for the largest definition, typed and as a file.
	maxFormBytes = 9 << 20
	// maxAnonymousBytes is the most that is read from someone unknown.
	maxAnonymousBytes = 64 << 10
)

// readForm reads what was posted, with browsers' line ends undone.
func (v *visit) readForm(limit int64) error {
	if !v.posted() {
		return nil
	}
	r := v.request
	r.Body = http.MaxBytesReader(v.writer, r.Body, limit)
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(limit)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return api.TooLarge.Errorf("the form is larger than %d KiB", limit>>10)
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return api.Malformed.Errorf("the form cannot be read: %v", err)
	}
	for name, values := range r.PostForm {
		v.form.Del(name)
		for _, value := range values {
			v.form.Add(name, strings.ReplaceAll(value, "\r\n", "\n"))
		}
	}
	return nil
}

// text is a control's value without the space around it.
func (v *visit) text(name string) string { return strings.TrimSpace(v.form.Get(name)) }

func (v *visit) chosen(name, value string) bool { return slices.Contains(v.form[name], value) }

// number reads a whole number that the console itself wrote into an address or a form. None is zero.
func (v *visit) number(name string) (int, error) {
	number, err := strconv.Atoi(v.text(name))
	if err != nil && v.text(name) != "" {
		return 0, api.InvalidRequest.Errorf("%s must be a whole number", name)
	}
	return number, nil
}

func unknownAction(action string) error {
	return api.InvalidRequest.Errorf("there is no action %.40q here", action)
}

// typed is what someone wrote into a form that cannot be shown again.
func (v *visit) typed() (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(v.form)) {
		written := strings.HasPrefix(name, variablePrefix) && !v.form.Has(name+shownSuffix) ||
			slices.Contains([]string{"title", "comment", remarkText, "source", "value", "data", "participants"}, name)
		if v.posted() && written && v.text(name) != "" {
			texts = append(texts, v.form.Get(name))
		}
	}
	return texts
}

// control is a labelled input. Its value and its fault come from the visit.
type control struct {
	// Kind is a case of the template "control".
	Kind, Name, Label, Hint string
	Required                bool
	Options                 []option
}

type option struct{ Value, Label string }

func newControl(kind, name, label string) control {
	return control{Kind: kind, Name: name, Label: label}
}

func (c control) required() control { c.Required = true; return c }

// ID is the element's. A name may be a user's own, with spaces.
func (c control) ID() string { return "field-" + url.QueryEscape(c.Name) }

// newID reads the id of something new. Saving replaces, so one that read finds is a fault.
func (v *visit) newID(read func(id string) error) string {
	id := v.text("id")
	if id == "" {
		v.faults["id"] = v.t("Fill this in.")
	} else if err := values.CheckID("the id", id); err != nil {
		v.faults["id"] = v.retell(err.Error())
	} else if read(id) == nil {
		v.faults["id"] = v.t("That exists already.")
	}
	return id
}
