package input

import (
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// Finish checks a person's decision, and gives it with its variables as the log will keep them.
func Finish(finish api.Finish) (api.Finish, error) {
	variables, err := values.Normalize(finish.Variables)
	if err != nil {
		return api.Finish{}, err
	}
	finish.Variables = variables
	return finish, CheckComment(finish.Comment)
}
