package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// The places in a workspace.
const (
	headDir      = "inputs/head"
	baseDir      = "inputs/base"
	taskFile     = "inputs/task.json"
	evidenceFile = "inputs/evidence.json"
	workDir      = "work"
	resultFile   = "out/result.json"
	stdoutFile   = "stdout"
	stderrFile   = "stderr"
)

// contractVersion is the format of task.json, evidence.json and result.json.
const contractVersion = 1

// description is task.json.
type description struct {
	Version int      `json:"version"`
	Name    string   `json:"name"`
	Files   []string `json:"files"`
	// Model is the name to give the gateway, or empty if the profile has none.
	Model string `json:"model"`
}

// workspace is a directory that no path of a repository can lead out of.
type workspace struct {
	root string
	fs   *os.Root
}

func newWorkspace(parent string) (*workspace, error) {
	root, err := os.MkdirTemp(parent, "assay-task-")
	if err != nil {
		return nil, err
	}
	w := &workspace{}
	// Programs report real paths.
	if w.root, err = filepath.EvalSymlinks(root); err == nil {
		w.fs, err = os.OpenRoot(w.root)
	}
	return w, err
}

func (w *workspace) path(name string) string { return filepath.Join(w.root, name) }

func (w *workspace) remove() {
	_ = w.fs.Close()
	_ = os.RemoveAll(w.root) // what is left is only litter
}

func (w *workspace) fill(spec *task.Spec, program *review.Program, evidence *task.Evidence, snapshot *task.Snapshot) error {
	head := map[string][]string{}
	for name, version := range snapshot.Files {
		head[name] = append([]string{}, version.Lines...)
	}
	for i := range evidence.Documents {
		if d := &evidence.Documents[i]; d.Change != review.Deleted {
			head[d.Path] = append([]string{}, d.Head.Lines...)
		}
	}
	base := maps.Clone(head)
	for name, lines := range snapshot.Base {
		base[name] = lines
		// A change cannot configure what judges it.
		if slices.ContainsFunc(program.Config, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			head[name] = lines
		}
	}
	err := errors.Join(
		w.fs.Mkdir(workDir, 0o700), w.fs.Mkdir(path.Dir(resultFile), 0o700), w.writeTree(headDir, head),
		w.writeJSON(taskFile, description{contractVersion, program.Name, spec.Slice.Paths(), spec.Settings.Reviewer.Name}),
	)
	if program.Kind == review.KindAgent {
		return errors.Join(err, w.writeTree(baseDir, base), w.writeJSON(evidenceFile, evidence))
	}
	if slices.ContainsFunc(program.Command, func(arg string) bool { return strings.Contains(arg, "{base}") }) {
		return errors.Join(err, w.writeTree(baseDir, base))
	}
	return err
}

// writeTree writes plain, read-only files. It leaves out what would make the directory a git repository.
func (w *workspace) writeTree(dir string, files map[string][]string) error {
	if err := w.fs.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, lines := range files {
		if lines == nil || !fs.ValidPath(name) || strings.Contains("/"+strings.ToLower(name)+"/", "/.git/") {
			continue
		}
		name = path.Join(dir, name)
		if err := w.fs.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := w.fs.WriteFile(name, []byte(strings.Join(append(slices.Clip(lines), ""), "\n")), 0o400); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.fs.WriteFile(name, data, 0o400)
}

func (w *workspace) read(name string) ([]byte, error) {
	file, err := w.fs.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxOutput+1))
	if len(data) > maxOutput {
		return nil, fmt.Errorf("it is larger than %d MiB", maxOutput>>20)
	}
	return data, err
}
