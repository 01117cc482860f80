// Package actions times what people and agents do with a review, through each of the three faces.
package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const repeats = 3

// Timing is the median time of one action.
type Timing struct {
	Action string
	Took   time.Duration
}

func (t Timing) String() string { return fmt.Sprint(t.Action, " ", t.Took.Round(time.Millisecond)) }

// Assay prepares the program with those arguments, and with whatever says where the reviews are.
type Assay func(args ...string) *exec.Cmd

type session struct {
	assay        Assay
	run, finding string
	timings      []Timing
	err          error
}

// Time reads and triages a run that has a finding. mcpFlags lead `assay mcp` to it.
func Time(ctx context.Context, assay Assay, run string, mcpFlags ...string) ([]Timing, error) {
	findings, err := assay("findings", run, "--output=json").Output()
	s := &session{assay: assay, run: run, finding: gjson.GetBytes(findings, "0.id").Str, err: err}
	s.commands()
	err = errors.Join(s.pages(ctx), s.tools(ctx, mcpFlags))
	return s.timings, errors.Join(s.err, err)
}

func (s *session) time(action string, do func() error) {
	times := make([]time.Duration, repeats)
	for i := range times {
		start := time.Now()
		if err := do(); err != nil {
			s.err = errors.Join(s.err, fmt.Errorf("%s: %w", action, err))
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	s.timings = append(s.timings, Timing{action, times[repeats/2]})
}

func (s *session) commands() {
	for _, args := range [][]string{
		{"list"}, {"show", s.run}, {"findings", s.run}, {"explain", s.run, s.finding},
		{"dismiss", s.run, s.finding, "--reason=timing"}, {"resolve", s.run, s.finding}, {"reopen", s.run, s.finding},
	} {
		s.time("assay "+args[0], func() error { return s.assay(args...).Run() })
	}
}

func (s *session) pages(ctx context.Context) error {
	server := s.assay("ui")
	out, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	var link string
	if _, err := fmt.Fscanf(out, "Open %s", &link); err != nil {
		return err
	}
	jar, _ := cookiejar.New(nil) // it cannot fail without options
	browser := &http.Client{Jar: jar}
	visit := func(method, address string) error {
		request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader("reason=timing&finding="+s.finding))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := browser.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New(response.Status)
		}
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
	home, _, _ := strings.Cut(link, "?")
	err = visit(http.MethodGet, link)
	s.time("page of runs", func() error { return visit(http.MethodGet, home) })
	s.time("page of a run", func() error { return visit(http.MethodGet, home+"runs/"+s.run) })
	s.time("page: dismiss", func() error { return visit(http.MethodPost, home+"runs/"+s.run+"/dismiss") })
	return err
}

func (s *session) tools(ctx context.Context, flags []string) error {
	server := &sdk.CommandTransport{Command: s.assay(append([]string{"mcp", "--allow-decisions"}, flags...)...)}
	agent, err := sdk.NewClient(&sdk.Implementation{Name: "timing", Version: "1"}, nil).Connect(ctx, server, nil)
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, call := range []*sdk.CallToolParams{
		{Name: "get_review", Arguments: map[string]any{"review": s.run}},
		{Name: "list_findings", Arguments: map[string]any{"review": s.run}},
		{Name: "resolve_finding", Arguments: map[string]any{"review": s.run, "id": s.finding, "reason": "timing"}},
	} {
		s.time("MCP "+call.Name, func() error {
			result, err := agent.CallTool(ctx, call)
			if err == nil && result.IsError {
				return fmt.Errorf("%v", result.Content[0])
			}
			return err
		})
	}
	return nil
}
