// Package desk is how people and agents read and act on reviews. The command line, the
// page and the MCP server all go through it, with the caller's own rights.
package desk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// Desk is a cluster's runs, or a laptop's reviews.
type Desk interface {
	// List returns the runs, newest first: all, or those of one's series.
	List(ctx context.Context, sameSeries *Run) ([]Run, error)
	// Status is the cheap part of Get.
	Status(ctx context.Context, name string) (*Run, error)
	// Get returns a run with its report. With diff, the report has that too.
	Get(ctx context.Context, name string, diff bool) (*Review, error)
	// Start starts a review, and returns its name.
	Start(ctx context.Context, request Request) (string, error)
	// Decide decides the gate that the run waits at, which must be that one.
	Decide(ctx context.Context, name, gate string, decision review.Decision, reason string) error
	Triage(ctx context.Context, name, id string, state review.FindingState, reason string) error
	Suspend(ctx context.Context, name string, suspended bool) error
	Cancel(ctx context.Context, name string) error
}

// Request asks for a review. A cluster takes its Spec; a laptop also needs the rest.
type Request struct {
	// Name may be empty, and is only for a cluster.
	Name, Namespace string                 `json:"-"`
	Spec            v1alpha1.ReviewRunSpec `json:"spec"`
	Dir             string                 `json:"dir,omitempty"`
	Setup           Setup                  `json:"setup,omitzero"`
}

// Setup is the command line's choice of profile and model. It holds no key.
type Setup struct {
	Profile  string `json:"profile,omitempty"`
	Model    string `json:"model,omitempty"`
	ModelURL string `json:"modelURL,omitempty"`
	Budget   *int64 `json:"budget,omitempty"`
}

// Run is how a review stands.
type Run struct {
	// Name has the namespace before a slash if the desk spans several.
	Name string `json:"name"`
	// Repository and Subject say what is reviewed.
	Repository string         `json:"repository"`
	Subject    string         `json:"subject"`
	Phase      v1alpha1.Phase `json:"phase"`
	Verdict    review.Verdict `json:"verdict"`
	Reason     string         `json:"reason"`
	Message    string         `json:"message"`
	// Gate is the one that is open.
	Gate      string    `json:"gate,omitempty"`
	Open      int       `json:"open"`
	Tokens    int64     `json:"tokens"`
	Created   time.Time `json:"created"`
	Finished  bool      `json:"finished"`
	Suspended bool      `json:"suspended,omitempty"`
	// Request is what asks for the same review again.
	Request Request `json:"-"`
}

// AtRest reports whether nothing more happens until someone acts.
func (r *Run) AtRest() bool { return r.Finished || r.Gate != "" || r.Suspended }

// Review is a run with all that it found.
type Review struct {
	Run
	Tasks  []v1alpha1.TaskStatus `json:"tasks"`
	Report *report.Report        `json:"report"`
}

// Rerun reviews the same change again, with more findings of the caller's own if there are any.
func Rerun(ctx context.Context, d Desk, name string, findings ...v1alpha1.AuthorFinding) (string, error) {
	run, err := d.Status(ctx, name)
	if err != nil {
		return "", err
	}
	request := run.Request
	request.Spec.Trigger, request.Spec.Suspend, request.Spec.Cancel, request.Spec.Author.Findings = nil, false, false, findings
	return d.Start(ctx, request)
}

// Judge triages a finding that can be triaged.
func Judge(ctx context.Context, d Desk, name string, f *review.Judged, state review.FindingState, reason string) error {
	if f.State == review.StateFixed {
		return fmt.Errorf("the finding %s is fixed, so there is nothing to judge", f.ID)
	}
	return d.Triage(ctx, name, f.ID, state, secrets.Mask(reason))
}

// Await reads a run until it is as wanted. It outlasts a
// server that is away. When ctx ends, it returns the last reading too.
func Await(ctx context.Context, d Desk, name string, wanted func(*Run) bool) (*Run, error) {
	const longestPause = 2 * time.Second
	var last *Run
	for start := time.Now(); ; {
		run, err := d.Status(ctx, name)
		switch {
		case err == nil && wanted(run):
			return run, nil
		case err == nil:
			last = run
		case last == nil || apierrors.IsNotFound(err) || apierrors.IsForbidden(err):
			return last, err
		}
		select {
		case <-ctx.Done():
			return last, context.Cause(ctx)
		case <-time.After(min(20*time.Millisecond+time.Since(start)/20, longestPause)):
		}
	}
}

func newestFirst(runs []Run) []Run {
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.Name, b.Name)) })
	return runs
}
