package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// maxSpecBytes bounds the specifications, which each call of their lane repeats.
const maxSpecBytes = 96 << 10

// readSpecs reads the head's specifications before anything is masked, so that the scanner knows their secrets.
func (m *material) readSpecs(ctx context.Context, globs []string) (map[string]string, []review.Source) {
	if len(globs) == 0 {
		return nil, nil
	}
	var paths []string
	for name, entry := range m.head {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) && m.visible(entry) {
			paths = append(paths, name)
		}
	}
	texts, whole, err := m.readTexts(ctx, paths, maxSpecBytes)
	size := 0
	for name, text := range texts {
		size += len(text)
		m.scanner.Scan(name, text)
	}
	switch {
	case err != nil:
	case !whole || size > maxSpecBytes:
		err = fmt.Errorf("they are larger than %d KiB; name only those that the change is about", maxSpecBytes>>10)
	case len(texts) == 0:
		err = fmt.Errorf("no text file matches %s", strings.Join(globs, ", "))
	default:
		return texts, []review.Source{{Name: "specifications", State: review.Available}}
	}
	return nil, []review.Source{review.Fault("specifications", masked(err, secrets.Mask))}
}

// maskSpecs returns their lines, and a digest of them that is empty if there are none.
func (m *material) maskSpecs(texts map[string]string) (specs map[string][]string, key string) {
	if len(texts) == 0 {
		return nil, ""
	}
	specs = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text := m.scanner.Redact(texts[name])
		specs[name], key = splitLines(text), review.Digest(key, name, text)
	}
	return specs, key
}
