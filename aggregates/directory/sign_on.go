package directory

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Claims are what an identity provider says of someone who has signed in there.
type Claims struct {
	// Identity never changes, and nobody can choose their own.
	Identity events.IdentityLinked
	// User is the value of the claim that names users.
	User string
	// Vouched means that people cannot set that claim themselves, so it may lead to a user who exists.
	Vouched bool
	// UserIsEmail means that it is a mail address, which leads to a user who has that as their id or as their email.
	UserIsEmail bool
	// Name, Email and Locale describe a user who is made. Email is empty unless it has been verified.
	Name, Email, Locale string
	// Groups, unless nil, replace the user's.
	Groups []string
}

// Why a person whom the provider knows is not let in.
var (
	ErrSignOnDisabled = api.Forbidden.Errorf("the account is disabled; ask an admin")
	ErrSignOnTaken    = api.Forbidden.Errorf(
		"an account of that name exists, and the provider's claims do not prove that it is this person's; ask an admin",
	)
)

// SignOn makes the user at their first sign-in, ties them to the identity, and gives them the provider's groups. It
// never gives a role, and a user who is tied to one identity is closed to every other of that provider.
func (u *User) SignOn(claims Claims) ([]events.Fact, error) {
	tied := u.Identity == claims.Identity
	switch {
	case !tied && u.Registered && (!claims.Vouched || u.Identity.Issuer == claims.Identity.Issuer):
		return nil, ErrSignOnTaken
	case u.Disabled:
		return nil, ErrSignOnDisabled
	}
	var patch api.PatchUser
	if claims.Groups != nil && !sameMembers(claims.Groups, u.Groups) {
		patch.Groups = claims.Groups
	}
	if !u.Registered {
		patch.Name = &claims.Name
		if CheckEmail(claims.Email) == nil {
			patch.Email = &claims.Email
		}
		if IsLocale(claims.Locale) {
			patch.Locale = &claims.Locale
		}
	}
	facts, err := u.Save(u.Patched(patch), "")
	if err != nil || tied {
		return facts, err
	}
	return append(facts, &claims.Identity), nil
}

func sameMembers(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

// ErrWrongPassword refuses a change of password by someone who does not know the current one.
var ErrWrongPassword = api.Forbidden.Errorf("the current password is wrong")

// ChangePassword replaces the password, and ends every sign-in but the one with an id, if that is given.
func (u *User) ChangePassword(hash, signIn string) []events.Fact {
	facts := []events.Fact{&events.PasswordSet{Hash: hash}}
	if signIn != "" {
		facts = append(facts, &events.SignInKept{Token: signIn})
	}
	return facts
}
