package directory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Department is one part of the organisation.
type Department struct {
	ID string
	events.DepartmentSaved
	Exists bool
}

// NewDepartment is a department before its first event.
func NewDepartment(id string) *Department { return &Department{ID: id} }

// Clone is a copy to which facts can be applied.
func (d *Department) Clone() *Department { clone := *d; return &clone }

// Weight is roughly the memory that the state takes, in bytes.
func (d *Department) Weight() int { return 256 + len(d.Name) }

// Apply folds one fact into the state. It fails only for a fact that is not a department's.
func (d *Department) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.DepartmentSaved:
		d.DepartmentSaved, d.Exists = *f, true
	case *events.DepartmentDeleted:
		d.DepartmentSaved, d.Exists = events.DepartmentSaved{}, false
	default:
		return &aggregates.UnknownFactError{Kind: events.KindDepartment, ID: d.ID, Fact: fact}
	}
	return nil
}

// DepartmentNotFound is the refusal for a department that does not exist.
func DepartmentNotFound(id string) error { return api.NotFound.Errorf("there is no department %q", id) }

// Save creates or replaces the department. Above holds the ids from the new parent up to the top, and is empty if
// there is no such parent. Saving the same changes nothing.
func (d *Department) Save(put api.PutDepartment, above []string) ([]events.Fact, error) {
	if err := values.CheckID("a department's id", d.ID); err != nil {
		return nil, err
	}
	if put.Head != "" {
		if err := CheckPerson("the head", put.Head); err != nil {
			return nil, err
		}
	}
	saved := events.DepartmentSaved{Name: put.Name, Parent: put.Parent, Head: put.Head}
	switch {
	case put.Parent == d.ID || slices.Contains(above, d.ID):
		return nil, api.InvalidRequest.Errorf(
			"%q cannot be part of %q: that would make a circle; choose a parent that is not below it", d.ID, put.Parent)
	case put.Parent != "" && len(above) == 0:
		return nil, api.InvalidRequest.Errorf("there is no department %.128q to be the parent; make it first", put.Parent)
	case d.Exists && saved == d.DepartmentSaved:
		return nil, nil
	}
	return []events.Fact{&saved}, nil
}

// DepartmentETag changes whenever a department's name, parent or head does.
func DepartmentETag(d api.Department) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", d.Name, d.Parent, d.Head)))
}

// CheckETag refuses a change that was made to the department as it no longer is. An empty ETag expects nothing.
func (d *Department) CheckETag(expected string) error {
	if aggregates.Matches(expected, DepartmentETag(d.Present(0)), d.Exists) {
		return nil
	}
	return api.Stale.Errorf("the department %q has been changed; read it again, then repeat the change", d.ID)
}

// Ensure makes the department, at the top, unless it exists.
func (d *Department) Ensure(name string) ([]events.Fact, error) {
	if d.Exists {
		return nil, nil
	}
	return d.Save(api.PutDepartment{Name: name}, nil)
}

// ReplaceHead gives the department another head, if it still has the one expected.
func (d *Department) ReplaceHead(from, to string) []events.Fact {
	if !d.Exists || d.Head != from {
		return nil
	}
	return []events.Fact{&events.DepartmentSaved{Name: d.Name, Parent: d.Parent, Head: to}}
}

// Delete removes a department that has neither members nor children.
func (d *Department) Delete(members int, children []string) ([]events.Fact, error) {
	switch {
	case !d.Exists:
		return nil, DepartmentNotFound(d.ID)
	case members > 0:
		return nil, api.InUse.Errorf("the department %q still has members, counting disabled ones; move them first", d.ID)
	case len(children) > 0:
		return nil, api.InUse.Errorf("the department %q still has %q below it; move or delete that first", d.ID, children[0])
	}
	return []events.Fact{&events.DepartmentDeleted{}}, nil
}

// Present is the department as callers see it.
func (d *Department) Present(members int) api.Department {
	return api.Department{ID: d.ID, Name: cmp.Or(d.Name, d.ID), Parent: d.Parent, Head: d.Head, Members: members}
}
