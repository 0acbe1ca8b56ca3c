package api

// StaffList is a CSV or XLSX file with a row for each person. Its columns, in any order and letter case, are id,
// name, email, manager, department, groups and disabled. Others become attributes, and absent ones change nothing.
type StaffList struct {
	File []byte
	// DryRun checks the file and says what would change, and writes nothing.
	DryRun bool
	// Progress, if set, hears now and then how many of the users who change have been saved.
	Progress func(done, total int)
}

// StaffReport counts a staff list's rows.
type StaffReport struct {
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Ignored are the columns of roles and passwords, which a staff list never changes.
	Ignored []string `json:"ignored,omitempty"`
	// Preview comes with a dry run.
	Preview *StaffPreview `json:"preview,omitempty"`
}

// StaffPreview is what a staff list would change.
type StaffPreview struct {
	// Departments are the names of those that would be made.
	Departments []string `json:"departments"`
	// Disabled counts the users who would lose their access.
	Disabled int `json:"disabled"`
	// Rows are the first 500 that update a user, and the first 500 that create one, in the file's order.
	Rows []StaffRow `json:"rows"`
}

// StaffRow is a row that creates or changes a user.
type StaffRow struct {
	Row     int           `json:"row"`
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Created bool          `json:"created"`
	Changes []StaffChange `json:"changes"`
}

// StaffChange is one value of a user's, as text, before and after.
type StaffChange struct {
	Column string `json:"column"`
	Was    string `json:"was"`
	Now    string `json:"now"`
}
