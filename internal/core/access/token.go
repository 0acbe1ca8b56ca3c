package access

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
)

// Token is written "flt_TENANT.ID.SECRET", with the tenant in base64, so that it leads to its stream.
type Token struct{ Tenant, ID, Secret string }

const tokenPrefix = "flt_"

func (t Token) String() string {
	return tokenPrefix + base64.RawURLEncoding.EncodeToString([]byte(t.Tenant)) + "." + t.ID + "." + t.Secret
}

// ParseToken undoes String.
func ParseToken(text string) (Token, bool) {
	rest, prefixed := strings.CutPrefix(text, tokenPrefix)
	if !prefixed {
		return Token{}, false
	}
	encoded, rest, _ := strings.Cut(rest, ".")
	id, secret, whole := strings.Cut(rest, ".")
	tenant, err := base64.RawURLEncoding.DecodeString(encoded)
	return Token{string(tenant), id, secret}, whole && err == nil && values.CheckID("", string(tenant)) == nil
}

// HashSecret is what the log keeps of a token or a lease. It needs no salt or stretching: the secrets are random.
func HashSecret(secret string) string {
	digest := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(digest[:])
}
