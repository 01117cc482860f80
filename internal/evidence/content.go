package evidence

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
)

// form says what a file holds.
type form int

const (
	// plainText is also the form of an absent file, which has no lines.
	plainText form = iota
	oversized
	binary
	lfsPointer
	filtered
)

// content is a file as it is read. Only plain text has any.
type content struct {
	form form
	// text is unmasked UTF-8 without a byte order mark, and each line ends in "\n".
	text string
	crlf bool
	// recounted is true if git, and so a forge, does not see the lines that text has.
	recounted bool
}

// maxTextBytes bounds the memory that the text of one read may take.
const maxTextBytes = 256 << 20

// readContents decodes blobs, by ID. Those that the repository lacks are left out.
func readContents(ctx context.Context, repository *git.Repository, ids []string, maxBytes int) (map[string]content, error) {
	contents := make(map[string]content, len(ids))
	total := 0
	err := repository.Read(ctx, ids, maxBytes, func(blob git.Blob) error {
		contents[blob.ID] = decode(blob)
		if total += len(contents[blob.ID].text); total > maxTextBytes {
			return review.Fail(review.ChangeTooLarge,
				"the changed files are past the limit of %d MiB of text in all; check the base, or split the change", maxTextBytes>>20)
		}
		return nil
	})
	return contents, err
}

// maxPointerBytes is the size that Git LFS allows a pointer.
const maxPointerBytes = 1024

func decode(blob git.Blob) content {
	data := blob.Data
	wide := bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
	if !wide && isBinary(data) {
		return content{form: binary}
	}
	if !blob.Whole() {
		return content{form: oversized}
	}
	text := toUTF8(data)
	if wide && isBinary([]byte(text)) {
		return content{form: binary}
	}
	c := withPlainLines(text)
	c.recounted = c.recounted || bytes.IndexByte(data[:min(len(data), git.SampleBytes)], 0) >= 0
	switch {
	case c.text == git.Filtered:
		return content{form: filtered}
	case blob.Size < maxPointerBytes && isPointer(c.text):
		return content{form: lfsPointer}
	}
	return c
}

func isPointer(text string) bool {
	keys, found := strings.CutPrefix(text, git.LFSPointer)
	for line := range strings.Lines(keys) {
		found = found && (strings.HasPrefix(line, "oid ") || strings.HasPrefix(line, "size ") || strings.HasPrefix(line, "ext-"))
	}
	return found
}

// isBinary wants more than git's single NUL, which anyone can put in a comment.
func isBinary(data []byte) bool {
	const headerBytes = 512
	sample := data[:min(len(data), git.SampleBytes)]
	if bytes.HasPrefix(sample, []byte("%PDF-")) {
		return true
	}
	return bytes.IndexByte(sample, 0) >= 0 && (isNoisy(sample[:min(len(sample), headerBytes)]) || isNoisy(sample))
}

// isNoisy reports whether over a tenth of the bytes have no place in text.
func isNoisy(sample []byte) bool {
	const strays = 3
	noise := 0
	for _, r := range string(sample) {
		if r == utf8.RuneError || r < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", r) {
			noise++
		}
	}
	return noise > max(strays, len(sample)/10)
}

// toUTF8 reads UTF-8, UTF-16 with a byte order mark, and anything else as Latin-1.
func toUTF8(data []byte) string {
	if utf8.Valid(data) {
		return strings.TrimPrefix(string(data), "\uFEFF")
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), data) // they replace what they cannot read
	return strings.ToValidUTF8(string(decoded), "\uFFFD")
}

// withPlainLines counts lines as git does, unless carriage returns are all that
// a file has. NULs go, since they would split a secret where no rule expects it.
func withPlainLines(text string) content {
	text = strings.ReplaceAll(text, "\x00", "")
	ends := strings.Count(text, "\n")
	crlf := strings.Count(text, "\r\n")*2 > ends
	recounted := ends == 0 && strings.Contains(text, "\r")
	if recounted {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return content{text: text, crlf: crlf, recounted: recounted}
}

// splitLines shows a carriage return within a line, which some languages take
// for a line end and a reader would not see.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\r", "␍"), "\n")
}
