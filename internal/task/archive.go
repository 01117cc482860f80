package task

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/flate"

	"assay.dev/assay/internal/review"
)

// Archives are zip files of JSON entries, so that one slice's files can be read
// without loading the whole change.
const indexEntry = "index.json"

type index[T any] struct {
	Version int `json:"version"`
	Content T   `json:"content"`
}

func documentEntry(path string) string { return "documents/" + review.Digest(path) + ".json" }

// WriteEvidence writes evidence as an archive.
func WriteEvidence(w io.Writer, e Evidence) error {
	documents := e.Documents
	e.Documents = nil
	return writeArchive(w, e, documents)
}

// ReadEvidence reads one slice's evidence from an archive.
func ReadEvidence(file *os.File, slice review.Slice) (Evidence, error) {
	archive, e, err := openArchive[Evidence](file)
	if err != nil {
		return Evidence{}, err
	}
	for _, path := range slice.Paths() {
		var document review.Document
		if err := readEntry(archive, documentEntry(path), &document); err != nil {
			return Evidence{}, fmt.Errorf("reading the evidence for %q: %w", path, err)
		}
		e.Documents = append(e.Documents, document)
	}
	return e.For(slice), nil
}

// WriteSnapshot writes a snapshot as an archive.
func WriteSnapshot(w io.Writer, s Snapshot) error { return writeArchive(w, s, nil) }

// ReadSnapshot reads a snapshot from an archive.
func ReadSnapshot(file *os.File) (Snapshot, error) {
	_, s, err := openArchive[Snapshot](file)
	return s, err
}

func writeArchive[T any](w io.Writer, content T, documents []review.Document) error {
	compressor, err := flate.NewWriter(io.Discard, flate.BestSpeed)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		compressor.Reset(out)
		return compressor, nil
	})
	if err := writeEntry(archive, indexEntry, index[T]{Version, content}); err != nil {
		return err
	}
	for i := range documents {
		if err := writeEntry(archive, documentEntry(documents[i].Path), &documents[i]); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeEntry(archive *zip.Writer, name string, value any) error {
	entry, err := archive.Create(name)
	if err != nil {
		return err
	}
	return json.NewEncoder(entry).Encode(value)
}

func openArchive[T any](file *os.File) (*zip.Reader, T, error) {
	var head index[T]
	info, err := file.Stat()
	if err != nil {
		return nil, head.Content, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err == nil {
		err = readEntry(archive, indexEntry, &head)
	}
	if err == nil && head.Version != Version {
		err = fmt.Errorf("the archive has format %d, and this build reads format %d", head.Version, Version)
	}
	return archive, head.Content, err
}

func readEntry(archive *zip.Reader, name string, into any) error {
	entry, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer entry.Close()
	return json.NewDecoder(entry).Decode(into)
}
