package people

import (
	"cmp"
	"context"
	"maps"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/people"
)

// ProvisionUser creates a user as a SCIM client describes them, or changes the one with an id. The edit is given a
// copy, perhaps several times, and names the department in Provisioned.Department.
func (h Handler) ProvisionUser(
	ctx context.Context, id string, edit func(*directory.Person) error,
) (*directory.Person, error) {
	if err := h.Caller.Require(api.RoleAdmin, "provision users"); err != nil {
		return nil, err
	}
	// User names are unique, and the department must not be deleted meanwhile.
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	views, err := h.Views.Current(held, h.Caller)
	if err != nil {
		return nil, err
	}
	p := provisioning{
		Handler: h, view: views.People(), departments: newDepartmentFinder(views.People()), edit: edit,
		creates: id == "",
	}
	if p.creates {
		id, err = p.newID(held)
		if err != nil {
			return nil, err
		}
	}
	user, err := h.Store.Users.State(held, h.Caller, id)
	if err != nil {
		return nil, err
	}
	// Whatever would be refused is refused before another stream is written to.
	wanted, _, err := p.decide(held, user)
	if err != nil {
		return nil, err
	}
	if wanted.Department != "" && wanted.Department != user.Department {
		if err := h.ensureDepartment(held, wanted.Department, p.departments.fresh[wanted.Department]); err != nil {
			return nil, err
		}
	}
	if user.IsDeprovisioned() {
		if err := h.revokeTokensOf(held, id); err != nil {
			return nil, err
		}
	}
	done, err := h.Store.Users.Record(held, h.Caller, id, func(user *directory.User) ([]events.Fact, error) {
		_, facts, err := p.decide(held, user)
		return facts, err
	})
	if err != nil {
		return nil, err
	}
	return &done.State.Person, nil
}

// provisioning is one request of a SCIM client about one user.
type provisioning struct {
	Handler
	view        people.View
	departments *departmentFinder
	edit        func(*directory.Person) error
	creates     bool
}

// newID is that of a deprovisioned user with the same user name, or else one made of the name.
func (p provisioning) newID(ctx context.Context) (string, error) {
	var wanted directory.Person
	if err := p.edit(&wanted); err != nil {
		return "", err
	}
	namesakes, err := p.checkUserName(ctx, wanted.UserName(), "")
	if err != nil {
		return "", err
	}
	if len(namesakes) > 0 {
		return namesakes[0].ID, nil
	}
	return freeID(wanted.UserName(), func(id string) (bool, error) {
		user, err := p.Store.Users.State(ctx, p.Caller, id)
		return err != nil || user.Registered, err
	})
}

// checkUserName refuses a name that another user has, and gives the deprovisioned ones who had it.
func (p provisioning) checkUserName(ctx context.Context, name, own string) ([]*directory.Person, error) {
	ids, err := p.view.Find(ctx, directory.ByUserName, name)
	if err != nil {
		return nil, err
	}
	namesakes, err := p.view.Persons(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, other := range namesakes {
		if other.ID != own && !other.IsDeprovisioned() {
			return nil, api.AlreadyExists.Errorf("the user %q has that userName already", other.ID)
		}
	}
	return namesakes, nil
}

func (p provisioning) decide(
	ctx context.Context, user *directory.User,
) (wanted directory.Person, facts []events.Fact, err error) {
	switch exists := user.Registered && !user.IsDeprovisioned(); {
	case exists && p.creates:
		return wanted, nil, api.AlreadyExists.Errorf("the user %q exists already", user.ID)
	case exists:
		wanted = user.Person
		wanted.Provisioned.Deleted, wanted.Provisioned.Kept = false, maps.Clone(user.Provisioned.Kept)
	case !p.creates:
		return wanted, nil, directory.UserNotFound(user.ID)
	}
	attributes := model.Variables{}
	maps.Copy(attributes, wanted.Attributes)
	wanted.Attributes = attributes
	wanted.Provisioned.Department = cmp.Or(wanted.Provisioned.Department, wanted.Department)
	before := wanted
	if err := p.edit(&wanted); err != nil {
		return wanted, nil, err
	}
	if err := input.CheckName("the name", wanted.Name); err != nil {
		return wanted, nil, err
	}
	if !p.creates && wanted.UserName() != before.UserName() {
		if _, err := p.checkUserName(ctx, wanted.UserName(), user.ID); err != nil {
			return wanted, nil, err
		}
	}
	if wanted.Provisioned.Department != before.Provisioned.Department {
		wanted.Department, err = p.departments.find(ctx, wanted.Provisioned.Department, user.Department)
		if err != nil {
			return wanted, nil, err
		}
	}
	if wanted.Provisioned.Department == wanted.Department {
		wanted.Provisioned.Department = ""
	}
	facts, err = user.Provision(wanted)
	return wanted, facts, err
}
