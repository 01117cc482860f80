package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/review"
)

// SampleBytes is how much of a file git reads to tell binary from text.
const SampleBytes = 8000

// Blob is a file's content. Past the reader's limit, Data holds only a sample.
type Blob struct {
	ID   string
	Size int
	Data []byte
}

// Whole reports whether Data is all of the content.
func (b Blob) Whole() bool { return len(b.Data) == b.Size }

// Read visits each distinct blob, with one process and at most one fetch. Data
// is reused after the visit. A blob that the repository lacks is not visited.
func (r *Repository) Read(ctx context.Context, ids []string, maxBytes int, visit func(Blob) error) error {
	if len(ids) == 0 {
		return nil
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if err := r.ensure(ctx, ids); err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.objects.command(running, strings.NewReader(lines(ids)), "cat-file", "--buffer", "--batch=%(objectsize)")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return explain(ctx, cmd, err)
	}
	err = readBlobs(bufio.NewReaderSize(stdout, 1<<16), ids, maxBytes, visit)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		stop()
		_ = cmd.Wait() // it was killed; err says why
		return err
	}
	// Output ends early only when git fails, and git says why.
	if failure := explain(ctx, cmd, cmd.Wait()); failure != nil {
		return failure
	}
	return err
}

func readBlobs(stream *bufio.Reader, ids []string, maxBytes int, visit func(Blob) error) error {
	var buffer []byte
	for _, id := range ids {
		header, err := stream.ReadString('\n')
		if err != nil {
			return fmt.Errorf("reading object %s: %w", id, err)
		}
		if strings.HasSuffix(header, " missing\n") {
			continue
		}
		size, err := strconv.Atoi(strings.TrimSpace(header))
		if err != nil {
			return review.Fail(review.GitFailed, "git gave no size for object %s: %v", id, err)
		}
		kept := size
		if size > maxBytes {
			kept = min(maxBytes, SampleBytes)
		}
		buffer = slices.Grow(buffer[:0], kept)[:kept]
		if _, err = io.ReadFull(stream, buffer); err == nil {
			_, err = stream.Discard(size - kept + len("\n"))
		}
		if err != nil {
			return fmt.Errorf("reading object %s: %w", id, err)
		}
		if err := visit(Blob{ID: id, Size: size, Data: buffer}); err != nil {
			return err
		}
	}
	return nil
}

// ensure downloads, in one request, those of the objects that a partial clone lacks.
func (r *Repository) ensure(ctx context.Context, ids []string) error {
	if r.download == nil || len(ids) == 0 {
		return nil
	}
	r.downloading.Lock()
	defer r.downloading.Unlock()
	out, err := r.objects.run(ctx, lines(ids), "cat-file", "--buffer", "--batch-check=%(objectname)")
	if err != nil {
		return err
	}
	var missing []string
	for line := range strings.Lines(out) {
		if id, found := strings.CutSuffix(line, " missing\n"); found {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return r.download(ctx, missing)
}

// fetchArgs starts every fetch: it gets what it is asked for, and touches nothing else.
func fetchArgs(more ...string) []string {
	return append([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--stdin"}, more...)
}

// withoutNegotiation suits a fetch of single objects, which offering our commits
// would only make the server leave out.
func withoutNegotiation(p program) program { return p.withConfig("fetch.negotiationAlgorithm", "noop") }

const withoutBlobs = "--filter=blob:none"
