// Package sealed keeps other modules from implementing an exported interface,
// so that methods can be added to it without breaking anyone.
package sealed

// Interface is embedded in the interface to be sealed.
type Interface interface{ sealed() }

// Mark is embedded in each implementation.
type Mark struct{}

func (Mark) sealed() {}
