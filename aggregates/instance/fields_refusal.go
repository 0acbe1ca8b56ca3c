package instance

import (
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/api"
)

// nounedFault is a fault with what a refusal calls its field.
type nounedFault struct {
	form.Fault
	noun string
}

// refusal holds every fault, and tells the first few.
func (f *filler) refusal() error {
	if f.failure != nil || len(f.faults) == 0 {
		return f.failure
	}
	const told = 5
	refusal := &api.Error{Code: api.InvalidInput, Field: f.faults[0].Field, Errors: f.errors()}
	var sentences []string
	for _, fault := range f.faults[:min(told, len(f.faults))] {
		sentences = append(sentences, fault.sentence())
	}
	if len(f.faults) > told {
		sentences = append(sentences, fmt.Sprintf("and %d more", len(f.faults)-told))
	}
	refusal.Detail = strings.Join(sentences, "; ")
	return refusal
}

func (f *filler) errors() []api.FieldError {
	all := make([]api.FieldError, len(f.faults))
	for i, fault := range f.faults {
		all[i] = fault.Fault
	}
	return all
}

func (n nounedFault) sentence() string {
	switch {
	case n.Code == api.FaultCheck && n.Field == "":
		return n.Message
	case n.Code == api.FaultCheck:
		return fmt.Sprintf("%.200q: %s", n.Field, n.Message)
	case n.noun == "":
		return fmt.Sprintf("%.200q %s", n.Field, n.Message)
	}
	return fmt.Sprintf("the %s %.200q %s", n.noun, n.Field, n.Message)
}
