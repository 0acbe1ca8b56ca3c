package directory

import (
	"maps"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// CheckErasable refuses a user who does not exist, or who still works here.
func (u *User) CheckErasable() error {
	switch {
	case !u.Registered:
		return UserNotFound(u.ID)
	case !u.Disabled:
		return api.WrongState.Errorf("user %q is enabled; disable them first, and then erase them", u.ID)
	}
	return nil
}

// Erase keeps of the user what others' work rests on, and nothing that describes them.
func (u *User) Erase(reason string, requests bool) ([]events.Fact, error) {
	if err := u.CheckErasable(); err != nil {
		return nil, err
	}
	return []events.Fact{&events.UserErased{
		Ground: events.Ground{Reason: reason}, Requests: requests,
		Roles: u.Roles, Groups: u.Groups, Manager: u.Manager, Department: u.Department, Successor: u.Successor,
		Deprovisioned: u.Provisioned.Deleted, Generation: u.Generation + 1, Moves: u.moves,
	}}, nil
}

func (u *User) noteMove(to string) {
	moves := map[int]string{u.changes: to}
	maps.Copy(moves, u.moves)
	u.moves = moves
}

func (p *Person) forget(left *events.UserErased) {
	*p = Person{
		ID: p.ID, Erased: true, Successor: left.Successor,
		UserSaved:    events.UserSaved{Roles: left.Roles, Groups: left.Groups, Manager: left.Manager, Disabled: true},
		ProfileSaved: events.ProfileSaved{Department: left.Department},
		Provisioned:  events.UserProvisioned{Deleted: left.Deprovisioned},
	}
}
