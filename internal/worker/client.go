package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// patience outlasts a restart of the manager and the refilling of its store.
const (
	patience   = 5 * time.Minute
	firstPause = 50 * time.Millisecond
	maxPause   = 2 * time.Second
)

var (
	errUnwanted  = errors.New("the task is not wanted any more")
	errNotFound  = errors.New("not found")
	errStartOver = errors.New("the task must start over")
	errRefused   = errors.New("the manager refused")
	errNotNow    = errors.New("the manager is not available")
)

// Manager is a client of the worker API.
type Manager struct {
	URL  string
	HTTP *http.Client
	// CA is the certificate that HTTP trusts, for git.
	CA string
	// TokenPath is read for each request, since the kubelet renews the token.
	TokenPath string
}

// Complete implements model.Client.
func (m *Manager) Complete(ctx context.Context, request model.Request) (reply model.Reply, err error) {
	err = m.post(ctx, task.PathModel, request, &reply)
	return reply, err
}

// Tools implements model.Knowledge.
func (m *Manager) Tools(ctx context.Context) (tools []model.Tool, err error) {
	err = m.get(ctx, task.PathKnowledge, &tools)
	return tools, err
}

// Call implements model.Knowledge.
func (m *Manager) Call(ctx context.Context, call model.ToolCall) (answer string, err error) {
	err = m.post(ctx, task.PathKnowledge, call, &answer)
	return answer, err
}

func (m *Manager) get(ctx context.Context, path string, into any) error {
	return m.do(ctx, http.MethodGet, path, nil, into)
}

func (m *Manager) post(ctx context.Context, path string, value, into any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return m.do(ctx, http.MethodPost, path, body, into)
}

func (m *Manager) put(ctx context.Context, path string, write func(io.Writer) error) error {
	var body bytes.Buffer
	if err := write(&body); err != nil {
		return err
	}
	return m.do(ctx, http.MethodPut, path, body.Bytes(), nil)
}

// do repeats a request while the manager is away. Every request may be repeated.
func (m *Manager) do(ctx context.Context, method, path string, body []byte, into any) error {
	var waited time.Duration
	for pause := firstPause; ; pause = min(2*pause, maxPause) {
		err := m.once(ctx, method, path, body, into)
		if waited += pause; !errors.Is(err, errNotNow) || waited > patience {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m *Manager) once(ctx context.Context, method, path string, body []byte, into any) error {
	token, err := m.token()
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, m.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := m.HTTP.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", errNotNow, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errNotNow, err)
	case response.StatusCode != http.StatusOK:
		return errorOf(response.StatusCode, answer)
	case into == nil:
		return nil
	}
	return json.Unmarshal(answer, into)
}

func errorOf(status int, answer []byte) error {
	var failure review.Failure
	kind := errRefused
	switch {
	case status == http.StatusUnprocessableEntity && json.Unmarshal(answer, &failure) == nil:
		return &failure
	case status == http.StatusGone:
		kind = errUnwanted
	case status == http.StatusConflict:
		kind = errStartOver
	case status == http.StatusNotFound:
		kind = errNotFound
	case status >= http.StatusInternalServerError:
		kind = errNotNow
	}
	return fmt.Errorf("%w: %s", kind, bytes.TrimSpace(answer))
}

func (m *Manager) token() (string, error) {
	token, err := os.ReadFile(m.TokenPath)
	return strings.TrimSpace(string(token)), err
}
