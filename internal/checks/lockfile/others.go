package lockfile

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parseCargoLock(text string, add func(name, version string)) error {
	var lock struct {
		Package []struct{ Name, Version, Source string }
	}
	if err := toml.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	for _, p := range lock.Package {
		if strings.Contains(p.Source, "crates.io") {
			add(p.Name, p.Version)
		}
	}
	return nil
}

func parseGemfileLock(text string, add func(name, version string)) error {
	section := ""
	for i, line := range strings.Split(text, "\n") {
		gem, indented := strings.CutPrefix(strings.TrimRight(line, " \t"), "    ")
		switch {
		case gem != "" && line[0] != ' ':
			if section = gem; section != strings.ToUpper(section) {
				return fmt.Errorf("line %d is not the name of a section", i+1)
			}
		case section == "GEM" && indented && gem[0] != ' ':
			name, version, ok := strings.Cut(gem, " (")
			if !ok {
				return fmt.Errorf("line %d gives no version", i+1)
			}
			version, _, _ = strings.Cut(strings.TrimSuffix(version, ")"), "-") // the rest is a platform
			add(name, version)
		}
	}
	return nil
}

func parseComposerLock(text string, add func(name, version string)) error {
	type entry struct {
		Name, Version string
		Dist          struct{ Type string }
	}
	var lock struct {
		Packages    []entry `json:"packages"`
		Development []entry `json:"packages-dev"`
	}
	if err := json.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	for _, p := range append(lock.Packages, lock.Development...) {
		if p.Dist.Type != "path" && !strings.HasSuffix(p.Version, "-dev") {
			add(p.Name, p.Version)
		}
	}
	return nil
}

func parseGradleLock(text string, add func(name, version string)) error {
	for i, line := range strings.Split(text, "\n") {
		coordinates, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		if coordinates == "" || coordinates == "empty" || coordinates[0] == '#' {
			continue
		}
		parts := strings.Split(coordinates, ":")
		if len(parts) < 3 {
			return fmt.Errorf("line %d is not group:artifact:version", i+1)
		}
		add(parts[0]+":"+parts[1], parts[2])
	}
	return nil
}

func parseNuGetLock(text string, add func(name, version string)) error {
	var lock struct {
		Dependencies map[string]map[string]struct{ Resolved string }
	}
	if err := json.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	for _, framework := range lock.Dependencies {
		for name, p := range framework {
			add(name, p.Resolved)
		}
	}
	return nil
}
