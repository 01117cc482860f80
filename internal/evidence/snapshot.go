package evidence

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"sync"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Bounds on a snapshot.
const (
	snapshotBytes     = 8 << 20
	snapshotFiles     = 4000
	snapshotFileBytes = 256 << 10
	// snapshotBatch is how many files are fetched at once, since their sizes are not known before.
	snapshotBatch = 800
	// programScale multiplies the bounds for linters and agents, which need whole packages.
	programScale = 8
)

// Snapshot copies the head's text files, masked, for the read-only tools. When
// they do not all fit, those nearest to the change do.
func (c *Change) Snapshot(ctx context.Context) (task.Snapshot, error) {
	snapshot, err := c.snapshot(ctx)
	if err != nil {
		return task.Snapshot{}, masked(err, secrets.Mask)
	}
	return snapshot, nil
}

func (c *Change) snapshot(ctx context.Context) (task.Snapshot, error) {
	m, err := c.load(ctx)
	if err != nil {
		return task.Snapshot{}, err
	}
	forPrograms := len(c.spec.Settings.Programs) > 0
	texts, whole, err := m.readNearest(ctx, forPrograms)
	if err != nil {
		return task.Snapshot{}, err
	}
	if err := m.scan(ctx); err != nil {
		return task.Snapshot{}, err
	}
	paths := slices.Collect(maps.Keys(texts))
	if err := inParallel(ctx, paths, func(name string) { m.scanner.Scan(name, texts[name]) }); err != nil {
		return task.Snapshot{}, err
	}
	snapshot := task.Snapshot{Files: make(map[string]review.Version, len(paths)), Partial: !whole}
	var mu sync.Mutex
	err = inParallel(ctx, paths, func(name string) {
		version := review.Version{Lines: splitLines(m.scanner.Redact(texts[name]))}
		mu.Lock()
		defer mu.Unlock()
		snapshot.Files[name] = version
	})
	if forPrograms {
		snapshot.Base = m.baseVersions()
	}
	return snapshot, err
}

// baseVersions gives what turns the head into the base.
func (m *material) baseVersions() map[string][]string {
	base := map[string][]string{}
	for _, f := range m.files {
		if f.Head.Path != "" {
			base[f.Head.Path] = nil
		}
	}
	for _, f := range m.files {
		if m.visible(f.Base) && f.base.form == plainText {
			base[f.Base.Path] = append([]string{}, splitLines(m.scanner.Redact(f.base.text))...)
		}
	}
	return base
}

func (m *material) readNearest(ctx context.Context, forPrograms bool) (texts map[string]string, whole bool, err error) {
	scale := 1
	if forPrograms {
		scale = programScale
	}
	paths, whole := m.nearestFirst(forPrograms)
	whole, paths = whole && len(paths) <= scale*snapshotFiles, paths[:min(len(paths), scale*snapshotFiles)]
	texts, room := map[string]string{}, scale*snapshotBytes
	for batch := range slices.Chunk(paths, snapshotBatch) {
		read, all, err := m.readTexts(ctx, batch, scale*snapshotFileBytes)
		if err != nil {
			return nil, false, err
		}
		whole = whole && all
		for _, name := range batch {
			text, isText := read[name]
			if room -= len(text); room < 0 {
				return texts, false, nil
			}
			if isText {
				texts[name] = text
			}
		}
	}
	return texts, whole, nil
}

// nearestFirst lists the changed files, then others by how many directories lie
// between them and a changed one, then generated code, which may still define a name.
// Only programs need lock files and vendored code.
func (m *material) nearestFirst(forPrograms bool) (paths []string, whole bool) {
	changed, steps := map[string]bool{}, m.stepsUp()
	for _, f := range m.files {
		changed[f.Path()] = true
	}
	whole = true
	distance := map[string]int{}
	for name, entry := range m.head {
		switch kind := wellKnown(name); {
		case forPrograms && kind != "" && m.visible(entry):
			distance[name] = math.MaxInt
		case kind == lockFile:
		case kind == vendoredFile || !m.visible(entry):
			whole = whole && kind != vendoredFile && !m.rules.Excluded(name)
		case kind == generatedFile:
			distance[name] = math.MaxInt
		case changed[name]:
			distance[name] = -1
		default:
			distance[name] = stepsTo(path.Dir(name), steps)
		}
	}
	paths = slices.SortedFunc(maps.Keys(distance), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	return paths, whole
}

// stepsUp says, for each directory above a changed file, how far above the nearest one it is.
func (m *material) stepsUp() map[string]int {
	steps := map[string]int{}
	for _, f := range m.files {
		for dir, up := f.Path(), 0; dir != path.Dir(dir); up++ {
			dir = path.Dir(dir)
			if known, found := steps[dir]; !found || up < known {
				steps[dir] = up
			}
		}
	}
	return steps
}

func stepsTo(dir string, stepsUp map[string]int) int {
	for down := 0; ; dir, down = path.Dir(dir), down+1 {
		if up, found := stepsUp[dir]; found || dir == path.Dir(dir) {
			return down + up
		}
	}
}
