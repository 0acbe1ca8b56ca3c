package console

import (
	"maps"
	"slices"
)

// Routes gives the pattern of every page that takes a sign-in.
func Routes() []string { return slices.Sorted(maps.Keys(allRoutes())) }
