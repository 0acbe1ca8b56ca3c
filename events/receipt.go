package events

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// The first format kept a caller's idempotency key as it came, and a plain digest of their request, against which a
// guess at erased data could be tried. Since saltedFormat the key is a digest, and the request's is salted.
const saltedFormat, saltedPrefix = 2, "salted:"

// HasSaltedRequest reports whether Request is what [SaltRequest] gives.
func HasSaltedRequest(request string) bool { return strings.HasPrefix(request, saltedPrefix) }

// SaltRequest gives what an event with a salt keeps of a request's digest.
func SaltRequest(salt Salt, digest string) string {
	salted := sha256.Sum256(append(salt[:], digest...))
	return saltedPrefix + hex.EncodeToString(salted[:16])
}
