package wire

// HandOver is the body of a handover.
type HandOver struct {
	To string `json:"to"`
}
