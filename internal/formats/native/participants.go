package native

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// CheckParticipantKeys refuses a key that no rule has, which encoding/json would drop in silence. Like that, it takes
// a key in any case. The participants must already have been read as JSON objects of rules.
func CheckParticipantKeys(participants map[string]json.RawMessage) error {
	for _, name := range slices.Sorted(maps.Keys(participants)) {
		if err := checkRuleKeys(participants[name]); err != nil {
			return api.InvalidRequest.Errorf("participant %.128q: %v", name, err)
		}
	}
	return nil
}

// checkRuleKeys does not look into "from", which a package may not have.
func checkRuleKeys(data json.RawMessage) error {
	if bytes.HasPrefix(data, []byte("{")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var rules []map[string]json.RawMessage
	if err := json.Unmarshal(data, &rules); err != nil {
		return err
	}
	known := slices.Sorted(maps.Keys(fieldsOf[reflect.TypeFor[model.Rule]()]))
	for _, rule := range rules {
		for _, key := range slices.Sorted(maps.Keys(rule)) {
			if !slices.ContainsFunc(known, func(field string) bool { return strings.EqualFold(field, key) }) {
				return fmt.Errorf("the key %.60q is unknown here; %s", key, cureFor(key, known))
			}
		}
	}
	return nil
}
