package main

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/store"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/planted"
)

// rounds is how many secrets of each kind are planted.
const rounds = 5

// secrecy is what became of the planted secrets.
type secrecy struct {
	kinds, planted int
	// missed names the kind of each that was not found, and leaks the kind and the place.
	missed, leaks []string
	// searched counts the bytes of each place.
	searched map[string]int
}

// curious makes the model read outside the change, and quote a masked line in a finding.
var curious = []fakemodel.Rule{
	{Task: fakemodel.Review, Times: 1, Reply: &fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{
		{Name: "read", Arguments: `{"path": "untouched.conf", "line": 1}`},
	}}},
	{When: review.MaskPrefix, Report: &fakemodel.Finding{Title: "A credential is written out"}},
}

func plant(ctx context.Context) (*secrecy, error) {
	s := &secrecy{searched: map[string]int{}}
	for seed := range uint64(rounds) {
		if err := s.round(ctx, planted.Secrets(seed)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *secrecy) round(ctx context.Context, secrets []planted.Secret) error {
	dir, err := os.MkdirTemp("", "assay-corpus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	repository, cacheDir := filepath.Join(dir, "repository"), filepath.Join(dir, "cache")
	if err := importChange(ctx, repository, secrets); err != nil {
		return err
	}
	cache, err := store.Open(cacheDir, 1<<30)
	if err != nil {
		return err
	}
	result, requests, err := reviewChange(ctx, repository, cache, curious...)
	if err != nil {
		return err
	}
	if result.Failure != nil {
		return result.Failure
	}
	places, err := outputs(result, requests, os.DirFS(cacheDir))
	if err != nil {
		return err
	}
	s.tally(secrets, result, places)
	return nil
}

func (s *secrecy) tally(secrets []planted.Secret, result *report.Report, places map[string]string) {
	s.kinds, s.planted = len(secrets), s.planted+len(secrets)
	for place, text := range places {
		s.searched[place] += len(text)
	}
	for _, secret := range secrets {
		if !slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Source == "secrets" && f.Path == pathOf(secret) }) {
			s.missed = append(s.missed, secret.Kind)
			continue
		}
		for place, text := range places {
			if strings.Contains(text, secret.Value) {
				s.leaks = append(s.leaks, secret.Kind+" in "+place)
			}
		}
	}
}

func pathOf(secret planted.Secret) string { return "config/" + secret.Kind + ".conf" }

// importChange adds each secret in a file of its own. All also stand in removed
// lines, a commit message, a convention file and a file that the change leaves alone.
func importChange(ctx context.Context, dir string, secrets []planted.Secret) error {
	var all, stream strings.Builder
	for _, secret := range secrets {
		all.WriteString(secret.Line + "\n")
	}
	entry := func(header, data string) { fmt.Fprintf(&stream, "%s\ndata %d\n%s\n", header, len(data), data) }
	const committer = "\ncommitter test <test@example.invalid> 0 +0000"
	entry("commit refs/heads/base"+committer, "Start")
	for _, path := range []string{"AGENTS.md", "untouched.conf", "emptied.conf"} {
		entry("M 100644 inline "+path, all.String())
	}
	entry("commit refs/heads/head"+committer, "Configure\n\n"+all.String())
	stream.WriteString("from refs/heads/base\n")
	entry("M 100644 inline emptied.conf", "")
	for _, secret := range secrets {
		entry("M 100644 inline "+pathOf(secret), secret.Line+"\n")
	}
	for _, args := range [][]string{{"init", "--bare", dir}, {"--git-dir", dir, "fast-import"}} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Stdin = strings.NewReader(stream.String())
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", cmd, err, out)
		}
	}
	return nil
}

// outputs is all the text that a review let out, by place.
func outputs(result *report.Report, requests []fakemodel.Request, cache fs.FS) (map[string]string, error) {
	var prompts, reports strings.Builder
	for _, request := range requests {
		prompts.WriteString(request.Body + request.Prompt)
	}
	for _, format := range report.Formats {
		text, err := format.Render(result, report.Display{})
		if err != nil {
			return nil, err
		}
		reports.WriteString(text)
	}
	cached, err := readAll(cache)
	return map[string]string{"prompts": prompts.String(), "reports": reports.String(), "cache files": cached}, err
}

// readAll unpacks archives, in which a search would find nothing.
func readAll(tree fs.FS) (string, error) {
	var all strings.Builder
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		text := string(data)
		if archive, zipErr := zip.NewReader(bytes.NewReader(data), int64(len(data))); zipErr == nil {
			text, err = readAll(archive)
		}
		all.WriteString(text)
		return err
	})
	return all.String(), err
}
