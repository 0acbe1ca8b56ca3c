package projections

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

// document is something stored under a key. Its index entries follow from its
// contents alone, so no projector ever adds or removes one by hand.
type document interface {
	Entries(add func(entry string))
}

// stored is a pointer to a type of document.
type stored[T any] interface {
	*T
	document
}

// Transaction gathers one batch's writes, so that each key is written once.
type Transaction struct {
	ctx        context.Context
	from       inViews
	space      Space
	checkpoint string
	// stored holds what has been fetched and not decoded yet; nil means that there is nothing.
	stored map[string][]byte
	slots  map[string]*slot
	loose  []string
}

type slot struct {
	// document is nil if there is none, or no longer.
	document document
	existed  bool
	before   []string
}

func newTransaction(ctx context.Context, from inViews, step Step) *Transaction {
	return &Transaction{
		ctx: ctx, from: from, space: step.Space, checkpoint: step.Checkpoint, stored: map[string][]byte{},
		slots: map[string]*slot{},
	}
}

// Fetch reads in one round trip documents that are about to be edited.
func (tx *Transaction) Fetch(keys []string) error {
	keys = slices.DeleteFunc(keys, func(key string) bool { _, has := tx.stored[key]; return has || tx.slots[key] != nil })
	if len(keys) == 0 {
		return nil
	}
	found, checkpoint, err := tx.from.Get(tx.ctx, tx.space, keys)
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

// Edit gives a document to change, or nil if there is none.
func Edit[T any, P stored[T]](tx *Transaction, key string) (P, error) {
	held := tx.slots[key]
	if held == nil {
		if err := tx.Fetch([]string{key}); err != nil {
			return nil, err
		}
		held = &slot{}
		if data := tx.stored[key]; data != nil {
			held.document, held.existed = P(new(T)), true
			if err := json.Unmarshal(data, held.document); err != nil {
				return nil, fmt.Errorf("view %q is damaged; rebuild the views: %w", key, err)
			}
			held.document.Entries(func(entry string) { held.before = append(held.before, entry) })
		}
		tx.slots[key] = held
	}
	found, _ := held.document.(P)
	return found, nil
}

// Put sets a document whose key is new or has been edited. Nil deletes it.
func (tx *Transaction) Put(key string, value document) {
	if held := tx.slots[key]; held != nil {
		held.document = value
	} else {
		tx.slots[key] = &slot{document: value}
	}
}

// Replace sets a document, whether or not there is one.
func Replace[T any, P stored[T]](tx *Transaction, key string, value P) error {
	if _, err := Edit[T, P](tx, key); err != nil {
		return err
	}
	tx.Put(key, value)
	return nil
}

// Delete removes a document, if there is one.
func Delete[T any, P stored[T]](tx *Transaction, key string) error {
	if _, err := Edit[T, P](tx, key); err != nil {
		return err
	}
	tx.Put(key, nil)
	return nil
}

// Add adds an entry that belongs to no document, and so is never removed.
func (tx *Transaction) Add(entry string) { tx.loose = append(tx.loose, entry) }

// Graph gives a stored model.
func (tx *Transaction) Graph(tenant string, id events.ContentID) (*graph.Graph, error) {
	return tx.from.graphs(tx.ctx, tenant, id)
}

// ErasureOf finds the erasure that covers an erased event, or gives nil.
func (tx *Transaction) ErasureOf(erased *events.Event) (events.Fact, error) {
	return events.ErasureOf(tx.ctx, tx.from.log, erased)
}

// Err says why the projector is stopping, or is nil.
func (tx *Transaction) Err() error { return tx.ctx.Err() }

func (tx *Transaction) changes() (Changes, error) {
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
			held.document.Entries(collect)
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
