package review

import (
	"errors"
	"fmt"
)

// Reason names a cause in one CamelCase word, for scripts and `kubectl get`.
type Reason string

// Reasons for which a change cannot be prepared.
const (
	RefNotFound           Reason = "RefNotFound"
	NoMergeBase           Reason = "NoMergeBase"
	RepositoryUnreachable Reason = "RepositoryUnreachable"
	CredentialRefused     Reason = "CredentialRefused"
	GitFailed             Reason = "GitFailed"
	InvalidAuthorFinding  Reason = "InvalidAuthorFinding"
	ChangeTooLarge        Reason = "ChangeTooLarge"
)

// Reasons for which a model gives no usable answer.
const (
	BudgetExhausted  Reason = "BudgetExhausted"
	ContextOverflow  Reason = "ContextOverflow"
	ModelNotFound    Reason = "ModelNotFound"
	ModelKeyRefused  Reason = "ModelKeyRefused"
	ModelQuotaSpent  Reason = "ModelQuotaSpent"
	ModelUnavailable Reason = "ModelUnavailable"
	ModelRefused     Reason = "ModelRefused"
	UnusableAnswer   Reason = "UnusableAnswer"
	IncompleteAnswer Reason = "IncompleteAnswer"
)

// Reasons that any task may have.
const (
	TaskFailed       Reason = "TaskFailed"
	DeadlineExceeded Reason = "DeadlineExceeded"
)

// Failure is an error that a user will read. Its message names the cause and
// what to do next, and holds no secret.
type Failure struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Fail makes a Failure of bounded length.
func Fail(reason Reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Message: Clip(fmt.Sprintf(format, args...), MaxMessage)}
}

// AsFailure keeps the reason of a Failure inside err; any other error is TaskFailed.
func AsFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return Fail(failure.Reason, "%s", err)
	}
	return Fail(TaskFailed, "%s", err)
}
