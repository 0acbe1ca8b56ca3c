package webhooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Body makes the body of a webhook's requests. The zero Body gives the notice itself.
type Body struct{ program *expression.Program }

// CompileBody reads a webhook's body, which may be empty.
func CompileBody(source model.Expression) (Body, error) {
	if source == "" {
		return Body{}, nil
	}
	program, err := expression.Compile(source)
	if err != nil {
		return Body{}, err
	}
	for _, name := range program.Reads() {
		if !slices.Contains([]string{"type", "timestamp", "data", expression.AnyVariable}, name) {
			return Body{}, fmt.Errorf("it sees only type, timestamp and data, and not %.60s", name)
		}
	}
	return Body{program}, nil
}

// Of gives the JSON to send for a notice.
func (b Body) Of(n *api.Notice) ([]byte, error) {
	plain, err := values.JSON(n)
	if err != nil || b.program == nil {
		return plain, err
	}
	var sees model.Variables
	if err := json.Unmarshal(plain, &sees); err != nil {
		return nil, err
	}
	// What does not apply to a notice is empty, not missing, so that one expression serves every type.
	data, _ := sees["data"].(map[string]any)
	for name, empty := range map[string]any{
		"instanceId": "", "starter": "", "workItemId": "", "node": "", "actor": "", "outcome": "", "status": "",
		"userIds": []any{}, "groupIds": []any{},
	} {
		if data[name] == nil {
			data[name] = empty
		}
	}
	value, err := b.program.Eval(scope(sees))
	if err != nil {
		return nil, fmt.Errorf("the body cannot be worked out: %w", err)
	}
	return values.JSON(value)
}

type scope model.Variables

var errNoDirectory = errors.New("a webhook's body cannot look people up")

func (s scope) Variable(name string) any       { return s[strings.TrimPrefix(name, expression.Stored)] }
func (scope) Manager(string) (string, error)   { return "", errNoDirectory }
func (scope) Members(string) ([]string, error) { return nil, errNoDirectory }
