package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

// builtInSources are names under which Assay itself reports, so nothing else may.
var builtInSources = []string{
	review.SourceReviewer, review.SourceAuthor, review.SourceBuild, string(review.KindConsumers), string(review.KindSpec), string(review.KindFollowUp),
	"syntax", "schema", "rules", "secrets", "triggers", "permissions", "dependencies", "history", "actionlint",
}

func assignLanes(settings *review.Settings, spec *v1alpha1.ReviewProfileSpec) error {
	lanes := &spec.Lanes
	settings.Practices, settings.Misses, settings.History, settings.Actionlint = *lanes.Practices, *lanes.Misses, *lanes.History, *lanes.Actionlint
	settings.Specs, settings.Knowledge = lanes.Specs, len(lanes.Knowledge) > 0
	if *lanes.Consumers.Enabled {
		settings.Consumers = review.Consumers{Enabled: true, Repositories: lanes.Consumers.Repositories, Organization: lanes.Consumers.Organization}
	}
	if err := checkGlobs(lanes.Specs); err != nil {
		return fmt.Errorf("spec.lanes.specs: %w", err)
	}
	if settings.Knowledge && settings.ToolSteps == 0 {
		return errors.New("spec.lanes.knowledge: the reviewer queries it with tools; raise spec.evidence.toolSteps above 0")
	}
	for i := range spec.Linters {
		settings.Programs = append(settings.Programs, linter(&spec.Linters[i]))
	}
	for _, agent := range spec.Agents {
		settings.Programs = append(settings.Programs, review.Program{
			Name: agent.Name, Kind: review.KindAgent, Image: agent.Image, Command: agent.Command, Paths: agent.Paths,
		})
	}
	for i := range settings.Programs {
		if err := checkProgram(&settings.Programs[i]); err != nil {
			return fmt.Errorf("spec: the %s %s: %w", nouns[settings.Programs[i].Kind], settings.Programs[i].Name, err)
		}
	}
	return checkSources(spec, settings.Programs)
}

var nouns = map[review.TaskKind]string{review.KindLint: "linter", review.KindAgent: "agent"}

// linter lays an entry over the preset of its name, if there is one.
func linter(l *v1alpha1.Linter) review.Program {
	preset := presets[l.Name]
	var exitCodes []int
	for _, code := range l.ExitCodes {
		exitCodes = append(exitCodes, int(code))
	}
	return review.Program{
		Name: l.Name, Kind: review.KindLint, Blocking: l.Blocking,
		Image: cmp.Or(l.Image, preset.Image), Format: cmp.Or(l.Format, preset.Format),
		Command: firstSet(l.Command, preset.Command), Paths: firstSet(l.Paths, preset.Paths), Config: firstSet(l.Config, preset.Config),
		ExitCodes: firstSet(exitCodes, preset.ExitCodes, []int{1}),
	}
}

func firstSet[T any](lists ...[]T) []T {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func checkProgram(p *review.Program) error {
	switch {
	case len(p.Command) == 0:
		return errors.New("it needs a command")
	case p.Kind == review.KindLint && p.Format == "":
		return errors.New("it needs the format of its output")
	}
	return checkGlobs(slices.Concat(p.Paths, p.Config))
}

func checkGlobs(globs []string) error {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", glob)
		}
	}
	return nil
}

// checkSources makes a finding's source name exactly one maker.
func checkSources(spec *v1alpha1.ReviewProfileSpec, programs []review.Program) error {
	names := slices.Clone(builtInSources)
	for _, reviewer := range firstSet(spec.Reviewers.Isolated, defaultIsolated) {
		names = append(names, reviewer.Name)
	}
	for i := range programs {
		names = append(names, programs[i].Name)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("spec: the name %q is taken; each reviewer, linter and agent needs its own, and none of %v", name, builtInSources)
		}
	}
	return nil
}

// Knowledge returns the profile's MCP servers, without their tokens.
func Knowledge(spec *v1alpha1.ReviewProfileSpec) []model.KnowledgeServer {
	var servers []model.KnowledgeServer
	for _, s := range spec.Lanes.Knowledge {
		servers = append(servers, model.KnowledgeServer{Name: s.Name, URL: s.URL, CABundle: s.CABundle, Tools: s.Tools})
	}
	return servers
}
