package scim

import "slices"

// Routes lists them as "METHOD path".
func Routes() (all []string) {
	for path, methods := range routes {
		for method := range methods {
			all = append(all, method+" "+path)
		}
	}
	slices.Sort(all)
	return all
}
