package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/review"
)

// amend changes a kept review, and the memory that its next one starts from.
func (l *Laptop) amend(name string, change func(*header, *review.State, string) (func(*review.Memory), error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := &body{}
	h, err := l.shelf.read(name, b)
	if err != nil {
		return err
	}
	remember, err := change(h, b.State, cmp.Or(os.Getenv("USER"), "you"))
	if err != nil {
		return err
	}
	return errors.Join(local.Amend(l.cache, h.Series, remember), l.save(h, b))
}

// Decide implements Desk.
func (l *Laptop) Decide(_ context.Context, name, gate string, decision review.Decision, reason string) error {
	return l.amend(name, func(h *header, state *review.State, user string) (func(*review.Memory), error) {
		if gate == "" || gate != h.Run.Gate {
			return nil, fmt.Errorf("the review %s waits for no such decision", name)
		}
		state.Decisions = map[review.Gate]review.Decision{review.GateVerdict: decision}
		if reason != "" {
			state.Notes = append(state.Notes, review.Note{By: user, Text: secrets.Mask(reason)})
		}
		return func(m *review.Memory) {
			if decision == review.Approved {
				m.Approval = review.Remember(state, user).Approval
			}
		}, nil
	})
}

// Triage implements Desk.
func (l *Laptop) Triage(_ context.Context, name, id string, judgement review.FindingState, reason string) error {
	return l.amend(name, func(_ *header, state *review.State, user string) (func(*review.Memory), error) {
		triage := review.Triage{State: judgement, By: user, Reason: reason}
		if state.Triage == nil {
			state.Triage = map[string]review.Triage{}
		}
		state.Triage[id] = triage
		return func(m *review.Memory) {
			if f := m.Find(id); f != nil {
				f.Judge(triage)
			}
		}, nil
	})
}
