package instance

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// PartID names a work item or a job so that the name leads to its instance.
func PartID[N ~int](instanceID string, number N) string {
	return instanceID + "." + strconv.Itoa(int(number))
}

// SplitPartID undoes PartID.
func SplitPartID[N ~int](id string) (instanceID string, number N, ok bool) {
	dot := strings.LastIndexByte(id, '.')
	n, err := strconv.Atoi(id[dot+1:])
	if dot < 1 || err != nil || n < 1 || strconv.Itoa(n) != id[dot+1:] {
		return "", 0, false
	}
	return id[:dot], N(n), true
}

// Derivation is why an instance's id is computed, not random: so that starting it again finds it there.
type Derivation string

// The derivations.
const (
	ByCall Derivation = "call"
	ByTick Derivation = "tick"
	ByKey  Derivation = "key"
)

// DerivedID is the same for the same parts, and differs for all others.
func DerivedID(by Derivation, parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%+q", parts))
	return string(by) + "-" + hex.EncodeToString(sum[:16])
}

var derived = regexp.MustCompile(`^(call|tick|key)-[0-9a-f]{32}$`)

// IsDerived reports whether an id has the form of a derived one, which no caller may choose.
func IsDerived(id string) bool { return derived.MatchString(id) }
