package projections

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// document is something stored under a key. Its index entries follow from its
// contents alone, so no projector ever adds or removes one by hand.
type document interface {
	entries(add func(entry string))
}

// transaction gathers one batch's writes, so that each key is written once.
type transaction struct {
	ctx        context.Context
	views      Views
	space      Space
	checkpoint string
	// stored holds what has been fetched and not decoded yet; nil means that there is nothing.
	stored map[string][]byte
	slots  map[string]*slot
	// loose are index entries that belong to no document and are never removed.
	loose []string
}

type slot struct {
	// document is nil if there is none, or no longer.
	document document
	existed  bool
	before   []string
}

func newTransaction(ctx context.Context, views Views, space Space, checkpoint string) *transaction {
	return &transaction{
		ctx: ctx, views: views, space: space, checkpoint: checkpoint, stored: map[string][]byte{},
		slots: map[string]*slot{},
	}
}

// fetch reads in one round trip documents that are about to be edited.
func (tx *transaction) fetch(keys []string) error {
	keys = slices.DeleteFunc(keys, func(key string) bool { _, has := tx.stored[key]; return has || tx.slots[key] != nil })
	if len(keys) == 0 {
		return nil
	}
	found, checkpoint, err := tx.views.Get(tx.ctx, tx.space, keys)
	if err != nil {
		return err
	} else if checkpoint != tx.checkpoint {
		return ErrCheckpointMoved
	}
	for i, key := range keys {
		tx.stored[key] = found[i]
	}
	return nil
}

// edit gives a document to change, or nil if there is none.
func edit[T any, P interface {
	*T
	document
}](tx *transaction, key string) (P, error) {
	held := tx.slots[key]
	if held == nil {
		if err := tx.fetch([]string{key}); err != nil {
			return nil, err
		}
		held = &slot{}
		if data := tx.stored[key]; data != nil {
			held.document, held.existed = P(new(T)), true
			if err := json.Unmarshal(data, held.document); err != nil {
				return nil, fmt.Errorf("view %q is damaged; rebuild the views: %w", key, err)
			}
			held.document.entries(func(entry string) { held.before = append(held.before, entry) })
		}
		tx.slots[key] = held
	}
	found, _ := held.document.(P)
	return found, nil
}

// put sets a document whose key is new or has been edited. Nil deletes it.
func (tx *transaction) put(key string, value document) {
	if held := tx.slots[key]; held != nil {
		held.document = value
	} else {
		tx.slots[key] = &slot{document: value}
	}
}

func (tx *transaction) changes() (Changes, error) {
	changes := Changes{Add: tx.loose, Put: make([]Document, 0, len(tx.slots))}
	var after []string
	collect := func(entry string) { after = append(after, entry) }
	for key, held := range tx.slots {
		after = after[:0]
		if held.document != nil {
			data, err := json.Marshal(held.document)
			if err != nil {
				return Changes{}, err
			}
			changes.Put = append(changes.Put, Document{Key: key, Value: data})
			held.document.entries(collect)
		} else if held.existed {
			changes.Delete = append(changes.Delete, key)
		}
		slices.Sort(after)
		slices.Sort(held.before)
		now, before := slices.Compact(after), slices.Compact(held.before)
		changes.Add, changes.Remove = appendMissing(changes.Add, now, before), appendMissing(changes.Remove, before, now)
	}
	return changes, nil
}

// appendMissing appends the members of a list that a sorted one lacks.
func appendMissing(to, list, sorted []string) []string {
	for _, member := range list {
		if _, found := slices.BinarySearch(sorted, member); !found {
			to = append(to, member)
		}
	}
	return to
}
