package lockfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// legacyPackage is an entry in version 1 of package-lock.json.
type legacyPackage struct {
	Version      string                   `json:"version"`
	Dependencies map[string]legacyPackage `json:"dependencies"`
}

func parsePackageLock(text string, add func(name, version string)) error {
	var lock struct {
		legacyPackage
		Packages map[string]struct{ Name, Version, Resolved string } `json:"packages"`
	}
	if err := json.Unmarshal([]byte(text), &lock); err != nil {
		return err
	}
	for folder, p := range lock.Packages {
		const modules = "node_modules/"
		if at := strings.LastIndex(folder, modules); at >= 0 && !strings.HasPrefix(p.Resolved, "git") && !strings.HasPrefix(p.Resolved, "file:") {
			add(cmp.Or(p.Name, folder[at+len(modules):]), p.Version)
		}
	}
	if lock.Packages == nil {
		addLegacy(lock.Dependencies, add)
	}
	return nil
}

func addLegacy(packages map[string]legacyPackage, add func(name, version string)) {
	for name, p := range packages {
		if alias, ok := strings.CutPrefix(p.Version, "npm:"); ok {
			add(cutVersion(alias))
		} else {
			add(name, p.Version)
		}
		addLegacy(p.Dependencies, add)
	}
}

// cutVersion splits name@version, where the name may start with @.
func cutVersion(text string) (name, version string) {
	scope := len(text) - len(strings.TrimPrefix(text, "@"))
	name, version, _ = strings.Cut(text[scope:], "@")
	return text[:scope] + name, version
}

// parseYarnLock reads both the classic format and the later YAML, which are laid out alike.
func parseYarnLock(text string, add func(name, version string)) error {
	name := ""
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRight(line, " \t")
		switch {
		case line == "" || line[0] == '#' || line == ":":
		case strings.HasPrefix(line, "  version ") || strings.HasPrefix(line, "  version:"):
			add(name, strings.Trim(line[len("  version"):], `:" `))
		case line[0] == ' ' || line[0] == ':':
		case strings.HasSuffix(line, ":") || line[0] == '?':
			first, _, _ := strings.Cut(line, ",")
			name = yarnName(strings.Trim(first, `?": `))
		default:
			return fmt.Errorf("line %d is not the start of an entry", i+1)
		}
	}
	return nil
}

// yarnName returns the registry's name for what an entry asks for, if it comes from the registry.
func yarnName(request string) string {
	name, wanted := cutVersion(request)
	if target, ok := strings.CutPrefix(wanted, "npm:"); ok {
		if actual, version := cutVersion(target); version != "" {
			return actual
		}
		return name
	}
	if name == "__metadata" || strings.ContainsAny(wanted, ":/") {
		return ""
	}
	return name
}

func parsePnpmLock(text string, add func(name, version string)) error {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		// A node, because decoding into a map takes time that grows with the square of its size.
		var lock struct {
			Version  string    `yaml:"lockfileVersion"`
			Packages yaml.Node `yaml:"packages"`
		}
		if err := decoder.Decode(&lock); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i := 0; i < len(lock.Packages.Content); i += 2 {
			key, _, _ := strings.Cut(strings.TrimPrefix(lock.Packages.Content[i].Value, "/"), "(")
			if at := strings.LastIndexByte(key, '/'); strings.HasPrefix(lock.Version, "5") && at >= 0 {
				version, _, _ := strings.Cut(key[at+1:], "_") // /name/version_peers
				add(key[:at], version)
			} else {
				add(cutVersion(key))
			}
		}
	}
}
