package review

import "strings"

// SourceBuild is the Source of a finding about a required build.
const SourceBuild = "build"

// Build is a check of the forge's that the profile requires.
type Build struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

func (b Build) finding() Finding {
	return Identify(Finding{
		Anchor: Anchor{Side: Head}, Source: SourceBuild, Rule: b.Name, Tier: Deterministic, Blocking: true,
		Severity: Critical, Category: Correctness,
		Title: "The required build " + b.Name + " failed",
		Body:  strings.TrimSpace("No model reads a change whose build is broken. Repair it and push again. " + b.URL),
	})
}
