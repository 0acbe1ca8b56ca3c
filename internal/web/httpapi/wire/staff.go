package wire

import (
	"github.com/flowledger/flowledger/api"
)

// MaxStaffListBytes bounds a staff list, which may be larger than other requests.
const MaxStaffListBytes = 16 << 20

// ImportQuery says whether to write.
type ImportQuery struct {
	DryRun bool `query:"dryRun"`
}

// ImportLine is one line of the answer to an import whose caller accepts JSONLines. The last has a report or an error.
type ImportLine struct {
	Done   int              `json:"done,omitempty"`
	Total  int              `json:"total,omitempty"`
	Report *api.StaffReport `json:"report,omitempty"`
	// Position comes with the report, since the header of that name has gone out before.
	Position string   `json:"position,omitempty"`
	Error    *Refusal `json:"error,omitempty"`
}

// DryRunQuery asks for what a command would do.
type DryRunQuery struct {
	DryRun bool `query:"dryRun"`
}
