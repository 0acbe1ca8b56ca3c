package console

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
)

// recallChoices puts into a form what was last chosen at a step, so that someone who amends a request, or asks
// again, need not choose it all anew.
func (v *visit) recallChoices(requestID, node string) error {
	history, err := readAll(func(paging api.Paging) (api.Page[api.Event], error) {
		return v.session.InstanceHistory(v.ctx, requestID, paging)
	})
	if err != nil {
		return err
	}
	for _, event := range slices.Backward(history.Items) {
		var made struct {
			api.Choices
			Node string `json:"node"`
		}
		if event.Type == "ChoicesMade" && json.Unmarshal(event.Data, &made) == nil && made.Node == node {
			v.writeChoices(made.Choices)
			break
		}
	}
	return nil
}

// writeChoices is the reverse of readChoices.
func (v *visit) writeChoices(choices api.Choices) {
	v.form.Set(choiceName(api.NeedRoute, ""), choices.Route)
	for node, people := range choices.Executors {
		v.form[choiceName(api.NeedExecutors, node)] = people
	}
	for node, count := range choices.Counts {
		v.form.Set(choiceName(api.NeedCount, node), strconv.Itoa(count))
	}
	for node, deadline := range choices.Deadlines {
		length, err := schedule.ParseDuration(deadline)
		for _, unit := range []string{"days", "hours", "minutes"} {
			if err == nil && length%units[unit] == 0 {
				v.form.Set(choiceName(api.NeedDeadline, node), strconv.Itoa(int(length/units[unit])))
				v.form.Set(choiceName(api.NeedDeadline, node)+unitSuffix, unit)
				break
			}
		}
	}
}
