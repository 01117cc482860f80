package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Claim is a finding as a model states it, before any of it is believed.
type Claim struct {
	Path string `json:"path"`
	// Line only breaks ties: the quote decides where the finding stands.
	Line        int     `json:"line,omitempty"`
	Quote       string  `json:"quote"`
	Severity    string  `json:"severity"`
	Category    string  `json:"category,omitempty"`
	Title       string  `json:"title"`
	Body        string  `json:"body"`
	Replacement *string `json:"replacement,omitempty"`
	Trigger     string  `json:"trigger,omitempty"`
}

// Serious reports whether losing the claim would hide something from a person.
func (c Claim) Serious() bool {
	severity, _ := parse(Severities, c.Severity)
	_, triggered := parse(ModelTriggers, c.Trigger)
	return severity.Serious() || triggered
}

// Minor reports whether the claim itself says that it matters little. A severity
// such as "high", or none, is no reason to let a concern go unseen.
func (c Claim) Minor() bool {
	_, known := parse(Severities, c.Severity)
	return known && !c.Serious()
}

// Admit turns a claim into a finding of the named source. Its error says what
// is wrong in words that a model can act on.
func Admit(c Claim, source string, documents []Document) (Finding, error) {
	document := FindDocument(documents, c.Path)
	if document == nil {
		return Finding{}, fmt.Errorf("path %q is not one of the files under review", Clip(c.Path, MaxTitle))
	}
	f := Finding{Source: source, Title: strings.Join(strings.Fields(c.Title), " "), Body: strings.TrimSpace(c.Body)}
	f.Severity, _ = parse(Severities, c.Severity)
	f.Trigger, _ = parse(ModelTriggers, c.Trigger)
	var known bool
	if f.Category, known = parse(Categories, c.Category); !known {
		// The cautious reading: a mislabelled Warning still reaches a person.
		f.Category = Correctness
	}
	if err := checkWording(&f); err != nil {
		return Finding{}, err
	}
	anchor, whole, found := document.Locate(c.Quote, c.Line)
	if !found {
		return Finding{}, fmt.Errorf("the quote is not in %s; copy the lines exactly", document.Path)
	}
	f.Anchor = anchor
	if whole {
		f.Replacement = replacement(c.Replacement, anchor, document.CRLF)
	}
	return Identify(f), nil
}

// FindDocument returns the document of that path, or nil. A renamed file also
// answers to its old path.
func FindDocument(documents []Document, path string) *Document {
	i := slices.IndexFunc(documents, func(d Document) bool { return d.Path == path })
	if i < 0 && path != "" {
		i = slices.IndexFunc(documents, func(d Document) bool { return d.OldPath == path })
	}
	if i < 0 {
		return nil
	}
	return &documents[i]
}

func checkWording(f *Finding) error {
	switch {
	case !slices.Contains(Severities, f.Severity):
		return fmt.Errorf("severity must be one of %v", Severities)
	case f.Title == "":
		return errors.New("the title is empty")
	case utf8.RuneCountInString(f.Title) > MaxTitle:
		return fmt.Errorf("the title is longer than %d characters", MaxTitle)
	case f.Body == "":
		return errors.New("the body is empty")
	}
	return nil
}

// replacement keeps proposed code only where applying it is safe: it must not
// write a mask over a secret, and it takes the file's line ends.
func replacement(proposed *string, anchor Anchor, crlf bool) *string {
	if proposed == nil || anchor.Side != Head {
		return nil
	}
	text := strings.TrimSuffix(strings.ReplaceAll(*proposed, "\r\n", "\n"), "\n")
	if text == anchor.Quote || strings.Contains(text, MaskPrefix) {
		return nil
	}
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if utf8.RuneCountInString(text) > MaxReplacement {
		return nil
	}
	return &text
}

// parse finds a name in a list, whatever its letter case.
func parse[T ~string](known []T, name string) (T, bool) {
	for _, k := range known {
		if strings.EqualFold(string(k), strings.TrimSpace(name)) {
			return k, true
		}
	}
	return "", false
}
