package scim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

const (
	defaultResults = 100
	maxResults     = 1000
)

// search is a request for a list, in a query string or as a body.
type search struct {
	selection
	Filter     string
	StartIndex int
	Count      *int
}

type page[T any] struct {
	Schemas      []string `json:"schemas"`
	TotalResults int      `json:"totalResults"`
	StartIndex   int      `json:"startIndex"`
	ItemsPerPage int      `json:"itemsPerPage"`
	Resources    []T      `json:"Resources"`
}

func newPage[T any](resources []T, startIndex, total int) page[T] {
	return page[T]{[]string{messages + "ListResponse"}, total, startIndex, len(resources), resources}
}

// kind is a type of resource that can be listed.
type kind struct {
	leaves []leaf
	// find gives the ids of those for which a condition holds, in an order that stays the same.
	find func(*call, *condition) ([]string, error)
	read func(*call, []string, selection) ([]json.RawMessage, error)
}

func listOf(kinds ...kind) func(*call) error {
	return func(c *call) error {
		asked, err := c.search()
		if err != nil {
			return err
		}
		wanted, err := parseFilter(asked.Filter)
		if err != nil {
			return err
		}
		for _, name := range wanted.leaves {
			if !slices.ContainsFunc(kinds, func(k kind) bool { return slices.Contains(k.leaves, name) }) {
				return invalidFilter.Errorf("%s is not kept here, so no filter can ask for it", name)
			}
		}
		skipped, count := max(asked.StartIndex, 1)-1, defaultResults
		if asked.Count != nil {
			count = min(max(*asked.Count, 0), maxResults)
		}
		resources, total := []json.RawMessage{}, 0
		for _, k := range kinds {
			ids, err := k.find(c, wanted)
			if err != nil {
				return err
			}
			rest := ids[min(max(skipped-total, 0), len(ids)):]
			some, err := k.read(c, rest[:min(len(rest), count-len(resources))], asked.selection)
			if err != nil {
				return err
			}
			resources, total = append(resources, some...), total+len(ids)
		}
		send(c, http.StatusOK, newPage(resources, skipped+1, total))
		return nil
	}
}

func (c *call) search() (asked search, err error) {
	if c.request.Method == http.MethodPost {
		return readBody[search](c)
	}
	query := c.request.URL.Query()
	asked = search{selection: c.selection(), Filter: query.Get("filter")}
	if query.Has("count") {
		asked.Count = new(int)
	}
	for name, number := range map[string]*int{"startIndex": &asked.StartIndex, "count": asked.Count} {
		if !query.Has(name) {
			continue
		}
		*number, err = strconv.Atoi(query.Get(name))
		if err != nil {
			return asked, api.InvalidRequest.Errorf("%s must be a whole number", name)
		}
	}
	return asked, nil
}
