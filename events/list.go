package events

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// List is a list of users' values, whose whole numbers stay exact like those of model.Variables.
type List []any

// UnmarshalJSON reads the list as the value of a variable.
func (l *List) UnmarshalJSON(data []byte) error {
	var holder model.Variables
	if err := json.Unmarshal(slices.Concat([]byte(`{"list":`), data, []byte(`}`)), &holder); err != nil {
		return err
	}
	list, ok := holder["list"].([]any)
	if !ok {
		return fmt.Errorf("%.40s is not a list", data)
	}
	*l = list
	return nil
}
