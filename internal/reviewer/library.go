package reviewer

import (
	"context"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// minDecisionName keeps a word that any result holds from passing for a decision.
const minDecisionName = 4

// A library is the organisation's knowledge, as one task has seen it. A nil one is empty.
type library struct {
	knowledge model.Knowledge
	tools     []model.Tool

	mu      sync.Mutex
	results []string
	failure error
}

func openLibrary(ctx context.Context, knowledge model.Knowledge) *library {
	l := &library{knowledge: knowledge}
	l.tools, l.failure = knowledge.Tools(ctx)
	return l
}

func (l *library) definitions() []model.Tool {
	if l == nil {
		return nil
	}
	return l.tools
}

func (l *library) ask(ctx context.Context, call model.ToolCall) string {
	result, err := l.knowledge.Call(ctx, call)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.failure = err
		return "The tool failed. Go on without it."
	}
	result = review.Clip(result, maxResult)
	l.results = append(l.results, result)
	return result
}

// mentions reports whether any result named that decision.
func (l *library) mentions(name string) bool {
	if l == nil || len(name) < minDecisionName {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.results, func(result string) bool { return strings.Contains(result, name) })
}

// sources discloses a failure: the review may have missed a decision.
func (l *library) sources() []review.Source {
	if l == nil || l.failure == nil {
		return nil
	}
	return []review.Source{review.Fault("knowledge", l.failure)}
}
