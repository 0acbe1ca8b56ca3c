package index

import (
	"testing"
)

// WalkAlways has every list take the plan of a large index, until the test ends.
func WalkAlways(t *testing.T) {
	near, far := few, fewIfWalkingFar
	few, fewIfWalkingFar = 0, 0
	t.Cleanup(func() { few, fewIfWalkingFar = near, far })
}
