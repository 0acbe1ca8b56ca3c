package model

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Pin is the version that a call runs: a number, or "published". The zero Pin
// is replaced by the callee's published version when the caller is saved.
type Pin struct {
	Number int
	// Published looks the callee up when the node runs.
	Published bool
}

// MarshalJSON writes a number or "published".
func (p Pin) MarshalJSON() ([]byte, error) {
	if p.Published {
		return []byte(`"published"`), nil
	}
	return json.Marshal(p.Number)
}

// UnmarshalJSON reads a number or "published".
func (p *Pin) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if text == "published" || text == "null" {
		*p = Pin{Published: text == "published"}
		return nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 {
		return fmt.Errorf(`version is %s; write a version number or "published"`, data)
	}
	*p = Pin{Number: number}
	return nil
}
