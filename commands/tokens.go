package commands

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// presentedToken is "flt_TENANT.ID.SECRET", with the tenant in base64, so that a token leads to its stream.
type presentedToken struct{ tenant, id, secret string }

const tokenPrefix = "flt_"

func (t presentedToken) String() string {
	return tokenPrefix + base64.RawURLEncoding.EncodeToString([]byte(t.tenant)) + "." + t.id + "." + t.secret
}

func parseToken(text string) (presentedToken, bool) {
	rest, prefixed := strings.CutPrefix(text, tokenPrefix)
	if !prefixed {
		return presentedToken{}, false
	}
	encoded, rest, _ := strings.Cut(rest, ".")
	id, secret, whole := strings.Cut(rest, ".")
	tenant, err := base64.RawURLEncoding.DecodeString(encoded)
	return presentedToken{string(tenant), id, secret}, whole && err == nil && values.CheckID("", string(tenant)) == nil
}

// hashSecret needs no salt or stretching: the secrets are random.
func hashSecret(secret string) string {
	digest := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(digest[:])
}

func (s *Session) issue(ctx context.Context, issued events.TokenIssued) (api.Token, error) {
	token := presentedToken{s.tenant, newID(), rand.Text()}
	issued.Hash = hashSecret(token.secret)
	done, err := s.engine.tokens.execute(ctx, s, change[*directory.Token]{id: token.id, isNew: true,
		decide: func(*directory.Token, time.Time) ([]events.Fact, *directory.Token, error) {
			return []events.Fact{&issued}, nil, nil
		}})
	if err != nil {
		return api.Token{}, err
	}
	return api.Token{
		ID: token.id, Token: token.String(), User: issued.User, Name: issued.Name, CreatedAt: done.at,
		ExpiresAt: instance.Optional(issued.ExpiresAt),
	}, nil
}

// CreateToken makes an API token.
func (s *Session) CreateToken(ctx context.Context, request api.CreateToken) (api.Token, error) {
	if err := cmp.Or(s.require(api.RoleAdmin, "make tokens"), directory.CheckPerson("the user", request.User),
		checkText("the name", request.Name, maxNameBytes)); err != nil {
		return api.Token{}, err
	}
	if _, err := s.User(ctx, request.User); err != nil {
		return api.Token{}, err
	}
	return s.issue(ctx, events.TokenIssued{User: request.User, Name: request.Name})
}

// RevokeToken revokes any token for an admin, and their own for anyone else.
func (s *Session) RevokeToken(ctx context.Context, id string) error {
	_, err := s.engine.tokens.execute(ctx, s, change[*directory.Token]{id: id,
		decide: func(token *directory.Token, _ time.Time) ([]events.Fact, *directory.Token, error) {
			if own := token.Issued != nil && token.Issued.User == s.caller.ID && s.caller.Via == ""; !own && !s.caller.Admin {
				return nil, nil, s.require(api.RoleAdmin, "revoke others' tokens")
			} else if token.Issued == nil {
				return nil, nil, api.NotFound.Errorf("there is no token %q", id)
			}
			return []events.Fact{&events.TokenRevoked{}}, nil, nil
		}})
	return err
}

// Logout revokes the caller's token. The root token, and one that acts for someone, stay as they are.
func (s *Session) Logout(ctx context.Context) error {
	if s.token.id == "" {
		return nil
	}
	return s.RevokeToken(ctx, s.token.id)
}

// Tokens lists the API tokens.
func (s *Session) Tokens(ctx context.Context, paging api.Paging) (api.Page[api.Token], error) {
	if err := s.require(api.RoleAdmin, "list tokens"); err != nil {
		return api.Page[api.Token]{}, err
	}
	return s.views().Tokens(ctx, paging)
}
