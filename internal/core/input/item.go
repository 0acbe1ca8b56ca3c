package input

import (
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

// ItemID names a work item.
type ItemID struct {
	Instance string
	Number   events.ItemNumber
}

// ParseItemID takes an item's id apart, for a caller who may work on items.
func ParseItemID(caller *access.Caller, id string) (ItemID, error) {
	if err := caller.Require(api.RoleUser, "work on items"); err != nil {
		return ItemID{}, err
	}
	of, number, ok := instance.SplitPartID[events.ItemNumber](id)
	if !ok {
		return ItemID{}, instance.ItemNotFound(id)
	}
	return ItemID{of, number}, nil
}
