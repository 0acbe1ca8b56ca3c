// Package passwords hashes them, and limits how fast they can be guessed.
package passwords

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"runtime"

	"golang.org/x/crypto/argon2"
)

// cost is argon2id's, as stored with each hash so that it can be raised.
type cost struct {
	kibibytes, passes uint32
}

// currentCost is OWASP's least for argon2id.
var currentCost = cost{kibibytes: 19 << 10, passes: 2}

const hashFormat = "argon2id m=%d t=%d %x %x"

// hashingCores leaves at least half of the machine to other requests.
func hashingCores() int { return min(max(1, runtime.GOMAXPROCS(0)/2), 4) }

func (c cost) derive(password string, salt []byte) []byte {
	return argon2.IDKey([]byte(password), salt, c.passes, c.kibibytes, 1, 32)
}

// Hash gives what is stored of a password.
func Hash(password string) string {
	salt := make([]byte, 16)
	rand.Read(salt)
	return fmt.Sprintf(hashFormat, currentCost.kibibytes, currentCost.passes, salt, currentCost.derive(password, salt))
}

// Matches does the same work when there is no hash.
func Matches(hash, password string) bool {
	var used cost
	var salt, key []byte
	if _, err := fmt.Sscanf(hash, hashFormat, &used.kibibytes, &used.passes, &salt, &key); err != nil {
		used, key = currentCost, nil
	}
	return subtle.ConstantTimeCompare(used.derive(password, salt), key) == 1
}
