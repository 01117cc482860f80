package evidence

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// material is a change as git has it, unmasked. Prepare and Snapshot each load
// their own, so that neither's result depends on whether the other has run.
type material struct {
	repository *git.Repository
	base, head git.Tree
	files      []*file
	// contents holds the changed files, the rules and the convention files, by ID.
	contents    map[string]content
	conventions []git.Entry
	description string
	messages    []string

	rules       *rules.Rules
	rulesSource review.Source
	scanner     *secrets.Scanner
}

func (c *Change) load(ctx context.Context) (*material, error) {
	m := &material{repository: c.repository, description: withPlainLines(toUTF8([]byte(c.spec.Change.Intent))).text}
	deltas, err := m.list(ctx)
	if err != nil {
		return nil, err
	}
	if err := m.read(ctx, deltas); err != nil {
		return nil, err
	}
	m.parseRules()
	m.scanner, err = secrets.New(m.rules.SecretOptions())
	return m, err
}

func (m *material) list(ctx context.Context) (deltas []git.Delta, err error) {
	r := m.repository
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { deltas, err = r.Changes(ctx); return err })
	group.Go(func() (err error) { m.base, err = r.Tree(ctx, r.Commits.Base); return err })
	group.Go(func() (err error) { m.head, err = r.Tree(ctx, r.HeadTree); return err })
	group.Go(func() (err error) { m.messages, err = r.Messages(ctx, maxMessages+1); return err })
	err = group.Wait()
	return deltas, err
}

// read gets all that is known to be needed at once, which from a remote is one request.
func (m *material) read(ctx context.Context, deltas []git.Delta) (err error) {
	ids := git.BlobsOf(deltas)
	if entry := m.base[rules.FileName]; entry.Regular() {
		ids = append(ids, entry.ID)
	}
	m.conventions = conventionFiles(m.base, deltas)
	for _, entry := range m.conventions {
		ids = append(ids, entry.ID)
	}
	if m.contents, err = readContents(ctx, m.repository, ids, review.MaxFileBytes); err != nil {
		return err
	}
	m.files = make([]*file, len(deltas))
	for i, delta := range deltas {
		if m.files[i], err = newFile(delta, m.contents); err != nil {
			return err
		}
	}
	return nil
}

// compare finds the changed lines, and refuses too many before any costly work.
func (m *material) compare(ctx context.Context) error {
	pairs := make([]git.Pair, len(m.files))
	for i, f := range m.files {
		pairs[i] = f.texts()
	}
	edits, err := m.repository.Compare(ctx, pairs)
	if err != nil {
		return err
	}
	changed := 0
	for i, f := range m.files {
		f.edits = edits[i]
		added, removed := f.counts()
		changed += added + removed
	}
	if changed > review.MaxChangedLines {
		return review.Fail(review.ChangeTooLarge,
			"the change has %d changed lines, past the limit of %d; check the base, or split the change", changed, review.MaxChangedLines)
	}
	return nil
}

// scan shows the scanner every text before any is masked, so that a value found
// in one place is masked in all.
func (m *material) scan(ctx context.Context) error {
	m.scanner.Scan("", m.description)
	for i, message := range m.messages {
		m.messages[i] = withPlainLines(toUTF8([]byte(message))).text
		m.scanner.Scan("", m.messages[i])
	}
	for _, entry := range m.conventions {
		m.scanner.Scan(entry.Path, m.contents[entry.ID].text)
	}
	return inParallel(ctx, m.files, func(f *file) {
		f.base.secrets, f.head.secrets = m.scanner.Scan(f.Base.Path, f.base.text), m.scanner.Scan(f.Head.Path, f.head.text)
		for _, instruction := range m.rules.InstructionsFor(f.Path()) {
			m.scanner.Scan("", instruction)
		}
	})
}

// diffSource says whether any changed text was beyond the checks.
func (m *material) diffSource() review.Source {
	var unseen []string
	for _, f := range m.files {
		if f.Base.ID != f.Head.ID && (f.head.form == oversized || f.head.form == filtered) {
			unseen = append(unseen, f.Path())
		}
	}
	if len(unseen) == 0 {
		return review.Source{Name: "diff", State: review.Available}
	}
	return review.Source{Name: "diff", State: review.Partial, Reason: fmt.Sprintf(
		"%d of the files could not be read or scanned for secrets: %s", len(unseen), strings.Join(unseen, ", "))}
}

// inParallel uses every core, and starts no more work once ctx has ended.
func inParallel[T any](ctx context.Context, items []T, work func(T)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error { work(item); return nil })
	}
	_ = group.Wait() // work has no errors
	return context.Cause(ctx)
}
