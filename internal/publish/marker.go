package publish

import (
	"net/url"
	"strings"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
)

// The kinds of comment.
const (
	kindSummary = "summary"
	kindFinding = "finding"
	kindReply   = "reply"
)

// markerStart has the format's version. A new field does not change it.
const markerStart, markerEnd = forge.Signature + "v1 ", " -->"

// marker is the hidden first line of a comment, and all the memory that publishing
// has. It counts only there, because quoted code further down could imitate it.
type marker struct {
	kind string
	// text is a digest of the rest. Forges trim bodies, so those cannot be compared.
	text string
	// to is the comment that a reply answers.
	to string

	// The others describe a finding. title is a digest, and head the commit at which
	// it was first posted.
	fingerprint, shortID, title, category, head, state string
	// finder is byCheck or empty.
	finder string
}

const byCheck = "check"

func (m *marker) fields() map[string]*string {
	return map[string]*string{
		"kind": &m.kind, "text": &m.text, "to": &m.to, "fingerprint": &m.fingerprint, "id": &m.shortID,
		"title": &m.title, "category": &m.category, "head": &m.head, "state": &m.state, "finder": &m.finder,
	}
}

func (m *marker) String() string {
	values := url.Values{}
	for name, field := range m.fields() {
		if *field != "" {
			values.Set(name, *field)
		}
	}
	return markerStart + values.Encode() + markerEnd
}

// markerOf is the zero marker for any comment but our own.
func markerOf(c forge.Comment) (m marker) {
	rest, started := strings.CutPrefix(c.Body, markerStart)
	query, _, ended := strings.Cut(rest, markerEnd)
	if !c.Ours || !started || !ended {
		return m
	}
	values, _ := url.ParseQuery(query) // it keeps every field that it can read
	for name, field := range m.fields() {
		*field = values.Get(name)
	}
	return m
}

func digest(text string) string { return review.Digest(text)[:16] }
