package console

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// caller is a definition that calls another, or belongs to a package.
type caller struct {
	api.Consumer
	Name string
	// Outlook is what publishing the other will do to it, on the page that asks.
	Outlook phrase
}

// workflowName is the id of a definition that has no name, or does not exist.
func (v *visit) workflowName(id string) string {
	version, err := v.session.Definition(v.ctx, id, api.LatestOrPublished)
	if err != nil {
		return id
	}
	return titleOf(version)
}

// readCallers reads the whole of one of the lists of consumers.
func (v *visit) readCallers(
	list func(context.Context, string, api.Paging) (api.Page[api.Consumer], error), id string,
) (callers []caller, err error) {
	all, err := readAll(func(paging api.Paging) (api.Page[api.Consumer], error) { return list(v.ctx, id, paging) })
	for _, consumer := range all.Items {
		callers = append(callers, caller{Consumer: consumer, Name: v.workflowName(consumer.DefinitionID)})
	}
	return callers, err
}

func (v *visit) otherCallers(id string) ([]caller, error) {
	all, err := v.readCallers(v.session.AllConsumers, id)
	return slices.DeleteFunc(all, func(c caller) bool { return c.DefinitionID == id }), err
}

// lateCallers are the other definitions that stop once this one has no published version.
func (v *visit) lateCallers(id string) ([]caller, error) {
	all, err := v.otherCallers(id)
	return slices.DeleteFunc(all, func(c caller) bool { return !c.LateBound }), err
}

// outlookOf says what publishing a version does to a caller. The cascade changes only a caller's latest version.
func (v *visit) outlookOf(c caller, callee api.Version) (phrase, error) {
	latest, err := v.session.Definition(v.ctx, c.DefinitionID, api.Latest)
	if err != nil {
		return "", err
	}
	published, err := v.publishedVersion(c.DefinitionID)
	if err != nil {
		return "", err
	}
	moves := definition.Cascades(callee.Model) && slices.ContainsFunc(definition.Calls(latest.Model),
		func(call events.Release) bool { return call.DefinitionID == callee.DefinitionID })
	follows := published.IsPublished && slices.Contains(definition.LateCalls(published.Model), callee.DefinitionID)
	switch {
	case moves && latest.IsPublished && definition.Cascades(latest.Model):
		return phrase(
			"It is published again with the new version, if that fits it. Its own callers are updated in turn.",
		), nil
	case moves && latest.IsPublished:
		return phrase("It is published again with the new version, if that fits it."), nil
	case follows:
		return phrase("It calls whichever version is published, so it uses the new one at once."), nil
	case moves && published.IsPublished:
		return phrase("Only its draft gets the new version. Its requests use the old one until that draft is published."), nil
	case moves:
		return phrase("Its draft gets the new version, and stays unpublished."), nil
	case c.LateBound:
		return phrase("Its draft calls whichever version is published."), nil
	}
	return phrase("It keeps the version that it calls now."), nil
}
