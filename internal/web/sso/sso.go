// Package sso signs people in at an OpenID Connect provider, by the code flow with PKCE. It keeps nothing between
// the two halves of a sign-in, so each may reach another node.
package sso

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	oidc "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

// Provider talks to the identity provider. It is safe for concurrent use.
type Provider struct {
	Config
	client *http.Client
	// discovered is nil until the provider has first answered, so that a server starts while that is away.
	discovered atomic.Pointer[oidc.Provider]
}

// New gives nil if single sign-on is off.
func New(config Config) *Provider {
	if config.Issuer == "" {
		return nil
	}
	config.UserClaim = cmp.Or(config.UserClaim, "sub")
	return &Provider{Config: config, client: &http.Client{Timeout: 10 * time.Second}}
}

// Attempt is a sign-in under way. Only the browser that began it may hold it.
type Attempt struct{ State, Nonce, Verifier string }

// Begin gives the address to send the browser to, from which it comes back to the callback.
func (p *Provider) Begin(ctx context.Context, callback string) (string, Attempt, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return "", Attempt{}, err
	}
	attempt := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return p.flow(provider, callback).AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce),
		oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// Finish trades the code in the callback's query for what the provider says of the person. Its errors are for the
// log: Unauthenticated if the answer cannot be trusted, and Unavailable if none came.
func (p *Provider) Finish(
	ctx context.Context, callback string, attempt Attempt, query url.Values,
) (directory.Claims, error) {
	switch {
	case attempt.State == "" || attempt.State != query.Get("state"):
		return directory.Claims{}, api.Unauthenticated.Errorf("the state is not that of a sign-in which this browser began")
	case query.Has("error"):
		return directory.Claims{}, api.Unauthenticated.Errorf("the provider says %.100q: %.300q", query.Get("error"),
			query.Get("error_description"))
	}
	provider, err := p.discover(ctx)
	if err != nil {
		return directory.Claims{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := p.flow(provider, callback).Exchange(ctx, query.Get("code"), oauth2.VerifierOption(attempt.Verifier))
	if _, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		return directory.Claims{}, api.Unauthenticated.Errorf("the provider refuses the code: %.300v", err)
	}
	if err != nil {
		return directory.Claims{}, api.Unavailable.Errorf("the provider gives no tokens: %v", err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return directory.Claims{}, api.Unauthenticated.Errorf("the ID token is not valid: %v", err)
	}
	var said claims
	switch err := token.Claims(&said); {
	case err != nil || token.Subject == "":
		return directory.Claims{}, api.Unauthenticated.Errorf("the ID token has no subject")
	case token.Nonce != attempt.Nonce:
		return directory.Claims{}, api.Unauthenticated.Errorf("the ID token has another sign-in's nonce")
	case len(token.Audience) > 1 && said.text("azp") != p.ClientID:
		return directory.Claims{}, api.Unauthenticated.Errorf("the ID token was given to another client")
	}
	if err := p.complete(ctx, provider, tokens, said); err != nil {
		return directory.Claims{}, err
	}
	return p.interpret(said)
}

// complete adds the claims that a provider gives only at its userinfo endpoint.
func (p *Provider) complete(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, said claims) error {
	lacksNeeded := said[p.UserClaim] == nil || p.GroupsClaim != "" && said[p.GroupsClaim] == nil
	if provider.UserInfoEndpoint() == "" || !lacksNeeded && said["name"] != nil {
		return nil
	}
	var more claims
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&more)
	}
	switch {
	case err != nil && lacksNeeded:
		return api.Unavailable.Errorf("the provider's userinfo cannot be read: %v", err)
	case err != nil:
		return nil
	case info.Subject != said.text("sub"):
		return api.Unauthenticated.Errorf("the provider's userinfo is about someone else")
	}
	// One source's word that an address is verified says nothing of the other's address.
	if said["email"] == nil {
		delete(said, "email_verified")
	} else if said.text("email") != more.text("email") {
		delete(more, "email_verified")
	}
	for name, value := range more {
		if said[name] == nil {
			said[name] = value
		}
	}
	return nil
}

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	if err != nil {
		return nil, api.Unavailable.Errorf("the provider's configuration cannot be read: %.300v", err)
	}
	p.discovered.Store(provider)
	return provider, nil
}

func (p *Provider) flow(provider *oidc.Provider, callback string) *oauth2.Config {
	flow := &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: callback,
		Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}
	if p.ClientSecret == "" {
		flow.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	// Some providers give groups only for this scope, and others refuse a scope that they do not know.
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if p.GroupsClaim != "" && provider.Claims(&offered) == nil && slices.Contains(offered.Scopes, "groups") {
		flow.Scopes = append(flow.Scopes, "groups")
	}
	return flow
}
