package evidence

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

// visible reports whether a model may be shown a file that the change does not touch.
func (m *material) visible(entry git.Entry) bool {
	name := entry.Path
	if !entry.Regular() || mediaExtensions[extension(name)] || m.rules.Excluded(name) {
		return false
	}
	return isSource(name) && !strings.Contains(name, ".env") || !credentialFile.MatchString(name)
}

// readTexts returns the unmasked text of the head's files, by path, and leaves out what is not text or is too long.
func (m *material) readTexts(ctx context.Context, paths []string, maxBytes int) (texts map[string]string, whole bool, err error) {
	var ids []string
	for _, name := range paths {
		if entry := m.head[name]; entry.Regular() {
			ids = append(ids, entry.ID)
		}
	}
	contents, err := readContents(ctx, m.repository, ids, maxBytes)
	texts, whole = make(map[string]string, len(paths)), true
	for _, name := range paths {
		switch c, found := contents[m.head[name].ID]; {
		case !found || c.form == oversized:
			whole = false
		case c.form == plainText:
			texts[name] = c.text
		}
	}
	return texts, whole, err
}

// reader lets a check read any file of a tree.
func (m *material) reader(tree git.Tree) func(context.Context, string) ([]byte, error) {
	return func(ctx context.Context, name string) ([]byte, error) {
		entry := tree[name]
		if !entry.Regular() {
			return nil, fs.ErrNotExist
		}
		c, found := m.contents[entry.ID]
		if !found {
			contents, err := readContents(ctx, m.repository, []string{entry.ID}, review.MaxFileBytes)
			if err != nil {
				return nil, err
			}
			c, found = contents[entry.ID]
		}
		if !found || c.form != plainText {
			return nil, fmt.Errorf("%s is not a text file of at most %d MiB", name, review.MaxFileBytes>>20)
		}
		return []byte(c.text), nil
	}
}

// headTree is the head as the search for related code sees it.
type headTree struct {
	*material
	peeked map[string]string

	mu sync.Mutex
	// shown is the masked text of each file that was read, and learned is true if any held a secret.
	shown   map[string]string
	learned bool
}

func (t *headTree) Paths(context.Context) ([]string, error) {
	var paths []string
	for name, entry := range t.head {
		if wellKnown(name) == "" && t.visible(entry) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func (t *headTree) Peek(ctx context.Context, paths []string, maxBytes int) (texts map[string]string, err error) {
	t.peeked, _, err = t.readTexts(ctx, paths, maxBytes)
	return t.peeked, err
}

func (t *headTree) Read(_ context.Context, name string) (string, error) {
	text, found := t.peeked[name]
	if !found {
		return "", fs.ErrNotExist
	}
	matches := t.scanner.Scan(name, text)
	text = t.scanner.Redact(text)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shown[name], t.learned = text, t.learned || len(matches) > 0
	return text, nil
}

// stale reports whether a secret found in related code also stands, unmasked, in something read before it.
func (t *headTree) stale() bool {
	if !t.learned {
		return false
	}
	for name, text := range t.shown {
		if t.scanner.Redact(t.peeked[name]) != text {
			return true
		}
	}
	return slices.ContainsFunc(t.files, func(f *file) bool { return f.stale(t.scanner) })
}
