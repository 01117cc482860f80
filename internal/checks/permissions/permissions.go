// Package permissions finds what a change allows that its base did not. It reads
// both sides into grants and compares those, so narrowing and reordering are silent.
package permissions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

// File is a changed file to look at.
type File struct {
	*review.Document
	RawBase, RawHead   string
	BaseMode, HeadMode uint32
	// Auxiliary is true for a test or an example, where no widening needs a person.
	Auxiliary bool
}

// reader finds one kind of grant in a parsed document.
type reader struct {
	rule string
	// hints lists texts of which a file with such grants has at least one.
	hints []string
	read  func(out *grants, root node)
}

var readers = []reader{rbac, iam, workflow, pod}

// Widened returns one finding for each holder of new permissions. Its findings count even beside an error.
func Widened(files []File) ([]review.Finding, error) {
	var findings []review.Finding
	var faults []error
	var base, head []grant
	for i := range files {
		file := &files[i]
		if f, ok := widenedMode(file); ok {
			findings = append(findings, f)
		}
		before, after := read(file, review.Base), read(file, review.Head)
		if before.full() || after.full() {
			faults = append(faults, fmt.Errorf("%s grants more than %d permissions, which is too many to compare; split it", file.Path, maxGrants))
			continue
		}
		base, head = append(base, before.list...), append(head, after.list...)
	}
	for _, group := range byHolder(widenings(base, head)) {
		findings = append(findings, finding(group))
	}
	return findings, errors.Join(faults...)
}

func read(file *File, side review.Side) *grants {
	out, text := &grants{file: file, side: side}, file.RawHead
	if side == review.Base {
		text = file.RawBase
	}
	parse := parserOf(file.Path)
	if parse == nil {
		return out
	}
	wanted := slices.DeleteFunc(slices.Clone(readers), func(r reader) bool {
		// Both sides get the same readers, or a removed setting would hide its holder.
		return !slices.ContainsFunc(r.hints, func(hint string) bool {
			return strings.Contains(file.RawHead, hint) || strings.Contains(file.RawBase, hint)
		})
	})
	if len(wanted) == 0 {
		return out
	}
	for _, root := range parse(text) {
		for _, r := range wanted {
			out.rule = r.rule
			r.read(out, root)
		}
	}
	return out
}

func byHolder(widened []grant) [][]grant {
	type key struct {
		file         *File
		rule, holder string
	}
	var groups [][]grant
	index := map[key]int{}
	for _, g := range widened {
		k := key{g.file, g.rule, g.holder.name}
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], g)
	}
	return groups
}

// maxListed is how many grants a finding spells out.
const maxListed = 15

func finding(group []grant) review.Finding {
	var grave, rest []string
	first, seen := group[0], map[string]bool{}
	for _, g := range group {
		switch {
		case seen[g.says]:
		case g.danger == "":
			rest = append(rest, g.says)
		default:
			if len(grave) == 0 {
				first = g
			}
			grave = append(grave, g.says+": "+g.danger)
		}
		seen[g.says] = true
	}
	lines := slices.Concat(grave, rest)
	title := first.holder.name + " " + first.says
	if len(lines) > 1 {
		title += fmt.Sprintf(" (and %d more)", len(lines)-1)
	}
	if more := len(lines) - maxListed; more > 0 {
		lines = append(lines[:maxListed], fmt.Sprintf("and %d more", more))
	}
	body := fmt.Sprintf("Compared with the base, %s:\n\n- %s\n\nGrant only what is needed.", first.holder.name, strings.Join(lines, "\n- "))
	return report(first.file, first.file.At(first.side, first.line, first.line), first.rule, len(grave) > 0, title, body)
}

func report(file *File, anchor review.Anchor, rule string, dangerous bool, title, body string) review.Finding {
	severity := review.Suggestion
	if dangerous && !file.Auxiliary {
		severity = review.Warning
	}
	return review.Finding{
		Anchor: anchor, Severity: severity, Category: review.Security, Rule: rule,
		Title: strings.Join(strings.Fields(title), " "), Body: body,
	}
}
