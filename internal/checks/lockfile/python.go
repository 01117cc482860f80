package lockfile

import (
	"encoding/json"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parsePythonLock(text string, add func(name, version string)) error {
	var lock struct {
		Package []struct {
			Name, Version string
			// Source is absent for PyPI in Poetry's files, and names a registry in uv's.
			Source map[string]any
		}
	}
	if err := toml.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	for _, p := range lock.Package {
		if p.Source == nil || p.Source["registry"] != nil || p.Source["type"] == "legacy" {
			add(p.Name, p.Version)
		}
	}
	return nil
}

func parsePipfileLock(text string, add func(name, version string)) error {
	var lock map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	delete(lock, "_meta")
	for _, category := range lock {
		var packages map[string]struct{ Version string }
		if err := json.Unmarshal(category, &packages); err != nil {
			return err
		}
		for name, p := range packages {
			add(name, strings.TrimLeft(p.Version, "="))
		}
	}
	return nil
}

// parseRequirements takes the exact pins. A range pins nothing, so it cannot be looked up.
func parseRequirements(text string, add func(name, version string)) error {
	for line := range strings.Lines(text) {
		if end := strings.IndexAny(line, "#;\\"); end >= 0 {
			line = line[:end]
		}
		name, version, _ := strings.Cut(line, "==")
		name, _, _ = strings.Cut(name, "[")
		name = strings.Trim(name, " \t(")
		words := strings.FieldsFunc(version, func(r rune) bool { return strings.ContainsRune("=,) \t\n", r) })
		if len(words) > 0 && !strings.ContainsAny(name, " /:@<>") && !strings.HasPrefix(name, "-") && !strings.Contains(words[0], "*") {
			add(name, words[0])
		}
	}
	return nil
}
