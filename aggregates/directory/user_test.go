package directory

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

func TestSignInsOfTheFirstReleaseLastUntilTheUserIsNextEnabled(t *testing.T) {
	user := NewUser("ana")
	apply := func(facts ...events.Fact) {
		for _, fact := range facts {
			if err := user.Apply(fact, time.Time{}, ""); err != nil {
				t.Fatal(err)
			}
		}
	}
	// That release disabled and enabled with no further event.
	apply(&events.UserSaved{}, &events.PasswordSet{Hash: "h"}, &events.UserSaved{Disabled: true}, &events.UserSaved{})
	signIn := Token{Issued: &events.TokenIssued{ExpiresAt: time.Unix(1, 0), Generation: 1}}
	if !signIn.Serves(user) {
		t.Error("a valid sign-in has ended")
	}
	apply(&events.UserSaved{Disabled: true})
	enabling, err := user.Save(api.PutUser{}, "")
	if err != nil {
		t.Fatal(err)
	}
	apply(enabling...)
	if signIn.Serves(user) {
		t.Error("a sign-in came back with its user")
	}
}
