package aggregates_test

import (
	"errors"
	"testing"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

func TestAnIfMatchLetsThroughOnlyWhatItExpects(t *testing.T) {
	type outcome struct{ ifMissing, ifPresent bool }
	for ifMatch, want := range map[string]outcome{
		"": {true, true}, "0": {true, false}, "*": {false, true}, "7": {false, true}, "6": {false, false},
	} {
		got := outcome{aggregates.Matches(ifMatch, "7", false), aggregates.Matches(ifMatch, "7", true)}
		if got != want {
			t.Errorf("%q gives %+v", ifMatch, got)
		}
		_, err := packages.New("hr").Save(&events.PackageSaved{}, ifMatch)
		if errors.Is(err, api.Stale) == want.ifMissing {
			t.Errorf("a new package, with %q: %v", ifMatch, err)
		}
	}
}
