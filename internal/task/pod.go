package task

import (
	"assay.dev/assay/internal/review"
)

// What the manager gives a task's pod.
const (
	// EnvManager holds the URL of the worker API, and EnvManagerCA its certificate.
	EnvManager   = "ASSAY_MANAGER"
	EnvManagerCA = "ASSAY_MANAGER_CA"
	// Audience is that of the token at TokenPath. The API server accepts it for nothing.
	Audience  = "assay"
	TokenPath = "/var/run/assay/token/token" //nolint:gosec // A path, not a credential.
	// CloneSecretDir holds the clone credential, in a prepare Job that has one.
	CloneSecretDir = "/var/run/assay/clone" //nolint:gosec // A path, not a credential.
	// WorkerPath is the worker in Assay's image, and BorrowedDir holds its copy in any other.
	WorkerPath  = "/usr/local/bin/worker"
	BorrowedDir = "/var/run/assay/bin"
	// WorkDir is the only writable directory.
	WorkDir = "/work"
)

// The keys of a clone credential.
const (
	KeyUsername   = "username"
	KeyPassword   = "password"
	KeyIdentity   = "identity"
	KeyKnownHosts = "known_hosts"
)

// The paths of the worker API. Each answers 410 once the task is not wanted any
// more, 422 with a review.Failure that is final, and 503 to be asked again.
const (
	PathSpec      = "/v1/task"
	PathEvidence  = "/v1/evidence"
	PathSnapshot  = "/v1/snapshot"
	PathPlan      = "/v1/plan"
	PathModel     = "/v1/model"
	PathOutput    = "/v1/output"
	PathGit       = "/v1/git"
	PathKnowledge = "/v1/knowledge"
	PathConsumers = "/v1/consumers"
	PathSearch    = "/v1/search"
)

// Cached is the answer at PathPlan: what the store has of a change.
type Cached struct {
	Plan *review.Plan `json:"plan"`
	// Snapshot is true if the snapshot need not be sent again.
	Snapshot bool `json:"snapshot"`
}

// Restore refills a lost store for a recorded plan. It is no part of the review,
// and has a record only if it fails.
var Restore = review.Task{Name: "restore", Kind: review.KindPrepare}
