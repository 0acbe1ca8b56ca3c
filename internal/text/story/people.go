package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/retell"
)

func (t *teller) users(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.UserSaved:
		return t.userSaved(f).deed()
	case *events.ProfileSaved:
		return t.say("%s changed the profile of %s.", t.actor(), t.person(t.id()))
	case *events.MailChosen:
		if f.Mail {
			return t.say("%s switched mail on for %s.", t.actor(), t.person(t.id()))
		}
		return t.say("%s switched mail off for %s.", t.actor(), t.person(t.id()))
	case *events.PasswordSet:
		if t.event.Actor == t.id() {
			return t.say("%s changed their own password.", t.actor())
		}
		return t.say("%s set a password for %s.", t.actor(), t.person(t.id()))
	case *events.SuccessorNamed:
		if f.Successor == "" {
			return t.say("%s no longer has a successor.", t.person(t.id()))
		}
		return t.say("%s made %s the successor of %s.", t.actor(), t.person(f.Successor), t.person(t.id()))
	case *events.IdentityLinked:
		if f.Subject == "" {
			return t.say("%s untied %s from their company account.", t.actor(), t.person(t.id()))
		}
		return t.say("%s was tied to a company account.", t.person(t.id()))
	case *events.UserProvisioned:
		return t.say("%s brought %s up to date from the company's directory.", t.actor(), t.person(t.id()))
	case *events.SignInsEnded:
		return t.say("The earlier sign-ins of %s ended.", t.person(t.id())).minor()
	case *events.SignInKept:
		return t.say("The sign-in that was in use goes on.").minor()
	}
	return Line{}
}

func (t *teller) userSaved(now *events.UserSaved) Line {
	was := cmp.Or(t.user, &events.UserSaved{})
	who, changes := cmp.Or(now.Name, t.id()), t.optional(" (%s)", t.rightsChanged(was, now))
	switch {
	case t.event.Revision == 0:
		return t.say("%s added the user %s%s.", t.actor(), who, changes)
	case now.Disabled && !was.Disabled:
		return t.say("%s disabled %s%s.", t.actor(), who, changes)
	case was.Disabled && !now.Disabled:
		return t.say("%s enabled %s again%s.", t.actor(), who, changes)
	}
	return t.say("%s changed the user %s%s.", t.actor(), who, changes)
}

// rightsChanged gives the new values of what decides a user's rights and approvers.
func (t *teller) rightsChanged(was, now *events.UserSaved) string {
	var changes, roles []string
	none := t.words("list|none")
	if !slices.Equal(was.Roles, now.Roles) {
		for _, role := range now.Roles {
			if name := readable.RoleNames[api.Role(role)]; name != "" {
				roles = append(roles, t.words(name))
			}
		}
		changes = append(changes, t.words("roles: %s", cmp.Or(t.and(roles), none)))
	}
	if !slices.Equal(was.Groups, now.Groups) {
		changes = append(changes, t.words("groups: %s", cmp.Or(t.and(now.Groups), none)))
	}
	if was.Manager != now.Manager {
		changes = append(changes, t.words("manager: %s", cmp.Or(t.person(now.Manager), none)))
	}
	return strings.Join(changes, t.words("; "))
}

func (t *teller) tokens(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.TokenIssued:
		if !f.ExpiresAt.IsZero() {
			return t.say("%s signed in.", t.actor())
		}
		return t.say("%s made a token for %s%s.", t.actor(), t.person(f.User), t.optional(" (%s)", f.Name))
	case *events.TokenExpirySet:
		return t.say("The token works until %s.", t.time(f.ExpiresAt)).minor()
	case *events.TokenRevoked:
		switch {
		case t.token == nil:
			return t.say("%s revoked a token.", t.actor())
		case !t.token.ExpiresAt.IsZero() && t.token.User == t.event.Actor:
			return t.say("%s signed out.", t.actor())
		}
		return t.say("%s revoked a token of %s%s.", t.actor(), t.person(t.token.User), t.optional(" (%s)", t.token.Name))
	}
	return Line{}
}

func (t *teller) directory(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.DepartmentSaved:
		return t.say("%s saved the department %s%s.", t.actor(), t.quote(cmp.Or(f.Name, t.id())),
			t.optional(", headed by %s", t.person(f.Head)))
	case *events.DepartmentDeleted:
		return t.say("%s deleted the department %s.", t.actor(), t.subject())
	case *events.GroupSaved:
		return t.say("%s saved the group %s.", t.actor(), t.quote(cmp.Or(f.Name, t.id())))
	case *events.GroupDeleted:
		return t.say("%s deleted the group %s.", t.actor(), t.subject())
	case *events.DelegationMade:
		var covered []string
		for _, id := range f.DefinitionIDs {
			covered = append(covered, t.quote(t.nameOf(retell.Workflow, id)))
		}
		return t.say("%s made %s the delegate of %s%s%s.", t.actor(), t.person(t.id()), t.person(f.User),
			t.optional(", for %s", t.and(covered)), t.optional(", until %s", t.time(f.Until)))
	case *events.DelegationEnded:
		return t.say("%s ended a delegation to %s.", t.actor(), t.person(t.id()))
	}
	return Line{}
}
