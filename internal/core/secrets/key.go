// Package secrets seals what the server must be able to read again, but the log must not show.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Variable is where the server takes its key from.
const Variable = "FLOWLEDGER_SECRET_KEY"

const (
	minKeyLength = 32
	// scheme begins each sealed text, so that another can follow it.
	scheme = "v1:"
)

// ErrWrongKey is the error of a secret that this node cannot open.
var ErrWrongKey = errors.New("its secret was sealed with a key that this server lacks; set " + Variable +
	" to that key, or save the secret again")

// Key seals with AES-256-GCM. A nil key refuses, and says how to get one.
type Key struct{ cipher cipher.AEAD }

// NewKey derives a key from any text that is long enough.
func NewKey(text string) (*Key, error) {
	length := utf8.RuneCountInString(text)
	if length < minKeyLength {
		return nil, fmt.Errorf("the secret key (%s) has %d characters; give it %d or more", Variable, length, minKeyLength)
	}
	derived, err := hkdf.Key(sha256.New, []byte(text), nil, "flowledger secrets", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return &Key{sealer}, nil
}

// Seal gives text for an event of one stream; it opens for no other. It differs each time.
func (k *Key) Seal(owner events.Stream, secret string) (string, error) {
	if k == nil {
		return "", api.InvalidRequest.Errorf(
			"the server has no key to seal secrets with; its operator must set %s, the same on every node", Variable)
	}
	sealed := k.cipher.Seal(nil, nil, []byte(secret), []byte(owner))
	return scheme + base64.RawStdEncoding.EncodeToString(sealed), nil
}

// Open gives back what Seal was given, or ErrWrongKey.
func (k *Key) Open(owner events.Stream, sealed string) (string, error) {
	raw, err := base64.RawStdEncoding.DecodeString(strings.TrimPrefix(sealed, scheme))
	if err != nil || k == nil {
		return "", ErrWrongKey
	}
	secret, err := k.cipher.Open(nil, nil, raw, []byte(owner))
	if err != nil {
		return "", ErrWrongKey
	}
	return string(secret), nil
}
