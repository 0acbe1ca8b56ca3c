package passwords

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/values"
)

// Account names a user, who need not exist.
type Account struct{ Tenant, User string }

// MeantBy gives the accounts that someone may have meant by what they typed, that very one first. They follow from the
// text alone, so neither the work that a sign-in takes nor what it counts against tells who exists.
func MeantBy(typed Account) (accounts []Account) {
	for _, tenant := range spellingsOf(typed.Tenant) {
		for _, user := range spellingsOf(typed.User) {
			accounts = append(accounts, Account{tenant, user})
		}
	}
	return accounts
}

// spellingsOf gives a name as typed, and without the space and the capitals that a phone's keyboard adds.
func spellingsOf(typed string) []string {
	spellings := []string{typed}
	trimmed := strings.TrimSpace(typed)
	first, size := utf8.DecodeRuneInString(trimmed)
	if size == 0 {
		return spellings
	}
	for _, other := range []string{trimmed, string(unicode.ToLower(first)) + trimmed[size:], strings.ToLower(trimmed)} {
		if values.CheckID("", other) == nil && !slices.Contains(spellings, other) {
			spellings = append(spellings, other)
		}
	}
	return spellings
}
