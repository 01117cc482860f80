package desk

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/review"
)

const (
	// shelfVersion is the format of a kept review: a line of JSON with its header, and one with its body.
	shelfVersion = 1
	maxKept      = 200
	// LocalPrefix starts the name of a laptop's review.
	LocalPrefix = "local-"
)

type header struct {
	Version int     `json:"version"`
	Run     Run     `json:"run"`
	Request Request `json:"request"`
	// Series names the review's memory in the cache.
	Series string `json:"series,omitempty"`
}

type body struct {
	State *review.State `json:"state"`
	Diff  local.Diff    `json:"diff"`
}

// shelf is the directory in which finished reviews are kept. Their names sort by age.
type shelf string

var localName = regexp.MustCompile(`^` + LocalPrefix + `[0-9a-z]+$`)

func newName() string { return LocalPrefix + strconv.FormatInt(time.Now().UnixMicro(), 36) }

func (s shelf) names() []string {
	entries, _ := os.ReadDir(string(s)) // it is made with the first review
	var names []string
	for _, entry := range entries {
		if localName.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// read leaves the body out if into is nil.
func (s shelf) read(name string, into *body) (*header, error) {
	missing := fmt.Errorf("there is no local review %q; `assay list --local` shows those that are kept", name)
	if !localName.MatchString(name) {
		return nil, missing
	}
	file, err := os.Open(filepath.Join(string(s), name))
	if err != nil {
		return nil, missing
	}
	defer file.Close()
	h, decoder := &header{}, json.NewDecoder(file)
	if err = decoder.Decode(h); err == nil && h.Version != shelfVersion {
		return nil, fmt.Errorf("the review %s has format %d, and this assay reads format %d; upgrade it", name, h.Version, shelfVersion)
	}
	if h.Run.Request = h.Request; err == nil && into != nil {
		err = decoder.Decode(into)
	}
	return h, err
}

// write replaces a review at once, and lets the oldest go.
func (s shelf) write(h *header, b *body) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(s), "writing")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	encoder := json.NewEncoder(file)
	if err := errors.Join(encoder.Encode(h), encoder.Encode(b), file.Close()); err != nil {
		return err
	}
	names := s.names()
	for _, old := range names[:max(len(names)-maxKept, 0)] {
		_ = os.Remove(filepath.Join(string(s), old)) // another process may have
	}
	return os.Rename(file.Name(), filepath.Join(string(s), h.Run.Name))
}
