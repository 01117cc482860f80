// Package triggers finds the changes that always need a person.
//
// It does not search the diff for words. It finds the sensitive code on both sides
// of a change and compares that, so moving, wrapping or commenting on it is no change.
package triggers

import (
	"fmt"
	"slices"

	"assay.dev/assay/internal/review"
)

// Trigger is one kind of change that needs a person.
type Trigger struct {
	Name     review.Trigger
	category review.Category
	// subject names the kind of code, and question is what a person has to judge.
	subject, question string
	// applies rules a file out quickly, before it is read in full.
	applies func(f *file) bool
	sites   func(s *source) []site
}

var all = []*Trigger{&migration, &auth, &money, &crypto}

// File is a changed file to look at.
type File struct {
	*review.Document
	// Skipped is true for a generated or excluded file.
	Skipped bool
}

// Find returns at most one finding for each trigger and file.
func Find(files []File) []review.Finding {
	read := make([]*file, len(files))
	for i, f := range files {
		read[i] = newFile(f)
	}
	var findings []review.Finding
	for _, trigger := range all {
		for _, edits := range trigger.edits(read) {
			findings = append(findings, trigger.finding(edits))
		}
	}
	return findings
}

// Declared is the finding for a file that the repository's rules call sensitive.
func Declared(name review.Trigger, doc *review.Document) review.Finding {
	i := slices.IndexFunc(all, func(t *Trigger) bool { return t.Name == name })
	if i < 0 {
		return Rules(doc)
	}
	return review.Finding{
		Anchor: wholeFile(doc), Severity: review.Suggestion, Category: all[i].category, Trigger: name, Rule: string(name),
		Title: "Judge this change to a file that the rules list under " + all[i].subject,
		Body:  "The repository's rules ask for a person whenever this file changes. " + all[i].question,
	}
}

func wholeFile(doc *review.Document) review.Anchor {
	if doc.Change == review.Deleted {
		return doc.At(review.Base, 0, 0)
	}
	return doc.At(review.Head, 0, 0)
}

// maxOthers is how many further places a finding lists.
const maxOthers = 10

// finding reports the gravest of one file's edits, and lists the rest.
func (t *Trigger) finding(edits []edit) review.Finding {
	first := edits[max(0, slices.IndexFunc(edits, edit.alarming))]
	f := review.Finding{
		Anchor: first.anchor(), Severity: review.Suggestion, Category: t.category, Trigger: t.Name, Rule: string(t.Name),
		Title: fmt.Sprintf("Judge the %s: this %s %s", t.subject, first.verb, first.what),
		Body:  "A person decides on every change of this kind, however good it looks. " + t.question,
	}
	if first.alarming() {
		f.Severity = review.Warning
	}
	if len(edits) == 1 {
		return f
	}
	f.Body += "\n\nIn this file, the change:\n"
	for _, e := range edits[:min(len(edits), maxOthers)] {
		where := "line"
		if e.source.side == review.Base {
			where = "old line"
		}
		f.Body += fmt.Sprintf("\n- %s %s (%s %d)", e.verb, e.what, where, e.anchor().StartLine)
	}
	if more := len(edits) - maxOthers; more > 0 {
		f.Body += "\n- and " + review.Count(more, "other place")
	}
	return f
}
