// Package consumers searches other repositories for users of what a change
// removes or alters. It names their files and lines, and never quotes them.
package consumers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Bounds on one repository's search, and on a finding's list.
const (
	maxFiles     = 20_000
	maxFileBytes = 1 << 20
	batchFiles   = 2000
	maxListed    = 10
	// maxQueries stays within the ten searches a minute that GitHub allows.
	maxQueries = 8
)

// Hits is what a search of the organisation found.
type Hits struct {
	// Places names each file that uses the surface.
	Places []string `json:"places"`
	// Complete is false if there may be more.
	Complete bool `json:"complete"`
}

// Places say how a driver reaches other code.
type Places struct {
	// Open pins the default branch of a repository that the profile names.
	Open func(ctx context.Context, name string) (*git.Repository, error)
	// Search looks for a surface in the organisation.
	Search func(ctx context.Context, surface review.Surface) (Hits, error)
}

type search struct {
	surfaces []review.Surface
	// uses holds, for each surface, where it is used.
	uses   [][]string
	result review.Result
}

// Run searches everywhere that the settings name. A place that cannot be searched is a fault.
func Run(ctx context.Context, spec task.Spec, places Places) (review.Output, error) {
	s := &search{surfaces: spec.Surfaces, uses: make([][]string, len(spec.Surfaces))}
	for _, name := range spec.Settings.Consumers.Repositories {
		s.disclose(name, func() (bool, error) { return s.inRepository(ctx, name, places) })
	}
	if spec.Settings.Consumers.Organization {
		s.disclose("the organisation", func() (bool, error) { return s.inOrganization(ctx, places) })
	}
	for i, uses := range s.uses {
		if len(uses) > 0 {
			s.result.Findings = append(s.result.Findings, finding(&s.surfaces[i], uses))
		}
	}
	return review.Output{Result: &s.result}, context.Cause(ctx)
}

func (s *search) disclose(name string, look func() (whole bool, err error)) {
	name = "consumers in " + name
	switch whole, err := look(); {
	case err != nil:
		s.result.Sources = append(s.result.Sources, review.Fault(name, errors.New(secrets.Mask(err.Error()))))
	case !whole:
		s.result.Sources = append(s.result.Sources, review.Source{Name: name, State: review.Partial, Reason: "there was more than one search covers", Fault: true})
	}
}

func (s *search) inRepository(ctx context.Context, name string, places Places) (whole bool, err error) {
	repository, err := places.Open(ctx, name)
	if err != nil {
		return false, err
	}
	defer repository.Close()
	tree, err := repository.Tree(ctx, repository.HeadTree)
	if err != nil {
		return false, err
	}
	paths := map[string][]string{}
	for _, entry := range tree {
		if entry.Regular() && !notAUser.MatchString(entry.Path) {
			paths[entry.ID] = append(paths[entry.ID], entry.Path)
		}
	}
	ids := slices.Sorted(maps.Keys(paths))
	for batch := range slices.Chunk(ids[:min(len(ids), maxFiles)], batchFiles) {
		err := repository.Read(ctx, batch, maxFileBytes, func(blob git.Blob) error {
			if blob.Whole() && bytes.IndexByte(blob.Data, 0) < 0 {
				s.inText(string(blob.Data), name, slices.Min(paths[blob.ID]))
			}
			return nil
		})
		if err != nil {
			return false, err
		}
	}
	return len(ids) <= maxFiles, nil
}

// notAUser matches prose, pictures, and copies of other people's code.
var notAUser = regexp.MustCompile(`(?i)(^|/)(vendor|node_modules|third_party)/|\.(md|rst|txt|lock|sum|png|jpe?g|gif|svg|pdf|zip|pb\.go|min\.js)$|_pb2\.py$`)

func (s *search) inText(text, repository, path string) {
	for i := range s.surfaces {
		if line := Uses(&s.surfaces[i], text); line > 0 {
			s.uses[i] = append(s.uses[i], fmt.Sprintf("%s: %s:%d", repository, path, line))
		}
	}
}

// Uses returns the first line of a text that uses the surface, or 0.
func Uses(surface *review.Surface, text string) int {
	spellings := []string{surface.Name}
	if surface.Kind == review.SurfaceProtobuf { // generated code spells a field in its language's way
		var pascal strings.Builder
		for word := range strings.FieldsFuncSeq(surface.Name, func(r rune) bool { return r == '_' }) {
			pascal.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
		if name := pascal.String(); name != "" {
			spellings = append(spellings, name, "Get"+name, "get"+name, strings.ToLower(name[:1])+name[1:])
		}
	}
	if !strings.Contains(text, surface.Scope) {
		return 0
	}
	for _, name := range spellings {
		if at := indexWhole(text, name, surface.Kind); at >= 0 {
			return 1 + strings.Count(text[:at], "\n")
		}
	}
	return 0
}

// indexWhole finds a name that is no part of a longer one.
func indexWhole(text, name string, kind review.SurfaceKind) int {
	joins := func(c byte) bool {
		dashed := kind == review.SurfaceFlag || kind == review.SurfaceRoute
		return c == '_' || c == '-' && dashed || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		// A host stands right before a route, and a parameter right after one that ends in a slash.
		if (start == 0 || name[0] == '/' || !joins(text[start-1])) && (end == len(text) || text[end-1] == '/' || !joins(text[end])) {
			return start
		}
		from = start + 1
	}
	return -1
}

func (s *search) inOrganization(ctx context.Context, places Places) (whole bool, err error) {
	whole = len(s.surfaces) <= maxQueries
	for i, surface := range s.surfaces[:min(len(s.surfaces), maxQueries)] {
		hits, err := places.Search(ctx, surface)
		if err != nil {
			return false, err
		}
		whole, s.uses[i] = whole && (hits.Complete || len(hits.Places) > 0), append(s.uses[i], hits.Places...)
	}
	return whole, nil
}

func finding(surface *review.Surface, uses []string) review.Finding {
	slices.Sort(uses)
	var body strings.Builder
	fmt.Fprintf(&body, "Other code uses the %s `%s`, which this change %s. Keep it working, or change its users first:\n\n", surface.Kind, surface.Name, surface.Fate())
	for _, use := range uses[:min(len(uses), maxListed)] {
		fmt.Fprintf(&body, "- `%s`\n", use)
	}
	if more := len(uses) - maxListed; more > 0 {
		fmt.Fprintf(&body, "- and %d more\n", more)
	}
	return review.Identify(review.Finding{
		Anchor: surface.Anchor, Source: string(review.KindConsumers), Rule: surface.Name, Tier: review.Heuristic,
		Severity: review.Critical, Category: review.Correctness,
		Title: fmt.Sprintf("The %s `%s` has users in other repositories", surface.Kind, surface.Name), Body: secrets.Mask(body.String()),
	})
}
