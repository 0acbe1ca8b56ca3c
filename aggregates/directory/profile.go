package directory

import (
	"maps"
	"regexp"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Bounds of a profile.
const (
	MaxAttributeBytes = 16 << 10
	maxEmailBytes     = 254
)

var (
	// Stricter patterns refuse addresses that work. This one catches a wrong column, and keeps a mail's header whole.
	emailPattern  = regexp.MustCompile(`^[^\pZ\pC@<>,;"]+@[^\pZ\pC@<>,;"]+$`)
	localePattern = regexp.MustCompile(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,4}$`)
)

// CheckEmail refuses what is not one mail address. Empty means none.
func CheckEmail(email string) error {
	if email != "" && (len(email) > maxEmailBytes || !utf8.ValidString(email) || !emailPattern.MatchString(email)) {
		return api.InvalidRequest.Errorf("%.60q is not a mail address; write one like ana@example.com", email)
	}
	return nil
}

// IsLocale reports whether a text has the form of a language tag.
func IsLocale(text string) bool { return localePattern.MatchString(text) }

// profileAfter is the profile with the fields that a change gives.
func (u *User) profileAfter(put api.PutUser) (profile events.ProfileSaved, err error) {
	profile = events.ProfileSaved{
		Email: given(put.Email, u.Email), Locale: given(put.Locale, u.Locale),
		Department: given(put.Department, u.Department), Attributes: u.Attributes,
	}
	if err := CheckEmail(profile.Email); err != nil {
		return profile, err
	}
	if profile.Locale != "" && !IsLocale(profile.Locale) {
		return profile, api.InvalidRequest.Errorf("the locale %.40q is not a language tag; write one like en or zh-CN",
			profile.Locale)
	}
	if profile.Department != "" {
		if err := values.CheckID("the department", profile.Department); err != nil {
			return profile, err
		}
	}
	if put.Attributes == nil {
		return profile, nil
	}
	profile.Attributes, err = values.Normalize(put.Attributes)
	if err != nil {
		return profile, err
	}
	if size := values.Size(map[string]any(profile.Attributes)); size > MaxAttributeBytes {
		return profile, api.TooLarge.Errorf("the attributes have %d bytes, and may have %d", size, MaxAttributeBytes)
	}
	return profile, nil
}

func sameProfile(a, b events.ProfileSaved) bool {
	return a.Email == b.Email && a.Locale == b.Locale && a.Department == b.Department &&
		maps.EqualFunc(a.Attributes, b.Attributes, values.Equal)
}

func given[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// Patched is the whole user that a patch leaves.
func (p *Person) Patched(patch api.PatchUser) api.PutUser {
	put := api.PutUser{
		Name: given(patch.Name, p.Name), Password: patch.Password, Roles: patch.Roles, Groups: patch.Groups,
		Manager: given(patch.Manager, p.Manager), Disabled: given(patch.Disabled, p.Disabled),
		Email: patch.Email, Locale: patch.Locale, Department: patch.Department, Attributes: patch.Attributes,
		SingleSignOn: patch.SingleSignOn, RevokeTokens: patch.RevokeTokens, IfMatch: patch.IfMatch,
	}
	if patch.Roles == nil {
		put.Roles = convert[api.Role](p.Roles)
	}
	if patch.Groups == nil {
		put.Groups = p.Groups
	}
	return put
}

// PatchSelf changes what users may change of themselves.
func (u *User) PatchSelf(patch api.PatchMe) ([]events.Fact, error) {
	if !u.Registered {
		return nil, UserNotFound(u.ID)
	}
	facts, err := u.Save(u.Patched(api.PatchUser{Locale: patch.Locale}), "")
	if err == nil && patch.Mail != nil && *patch.Mail == u.NoMail {
		facts = append(facts, &events.MailChosen{Mail: *patch.Mail})
	}
	return facts, err
}

// NameSuccessor says who stands for the user while they are disabled.
func (u *User) NameSuccessor(successor string) ([]events.Fact, error) {
	switch {
	case !u.Registered:
		return nil, UserNotFound(u.ID)
	case successor == u.ID:
		return nil, api.InvalidRequest.Errorf("%s cannot be their own successor; name someone else", u.ID)
	case successor == u.Successor:
		return nil, nil
	}
	return []events.Fact{&events.SuccessorNamed{Successor: successor}}, CheckPerson("the successor", successor)
}
