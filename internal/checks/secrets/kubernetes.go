package secrets

import (
	"regexp"
	"strings"
)

var (
	secretKind = regexp.MustCompile(`(?m)^kind: *["']?Secret["']?\s*(?:#.*)?$`)
	secretData = regexp.MustCompile(`(?m)^(?:data|stringData): *\r?\n((?:[ #].*\n?|\r?\n)+)`)
	// secretEntry leaves out templates, references and what SOPS has encrypted.
	secretEntry = regexp.MustCompile(`(?m)^ +["']?[\w.-]+["']?: +["']?([\w+/][^\s"'{}\[$]{7,})["']?[ \r]*(?:#.*)?$`)
)

// kubernetesSecrets finds the values of a Secret's manifest. They are secret by where
// they stand, whatever they are called.
func kubernetesSecrets(text string) []hit {
	if !strings.Contains(text, "kind: Secret") && !strings.Contains(text, `kind: "Secret"`) {
		return nil
	}
	var hits []hit
	offset := 0
	for document := range strings.SplitAfterSeq(text, "\n---") {
		if secretKind.MatchString(document) {
			for _, block := range secretData.FindAllStringSubmatchIndex(document, -1) {
				for _, entry := range secretEntry.FindAllStringSubmatchIndex(secretIn(block, 1).in(document), -1) {
					hits = append(hits, hit{rule: "kubernetes-secret", parts: []span{secretIn(shift(entry, offset+block[2]), 1)}})
				}
			}
		}
		offset += len(document)
	}
	return hits
}
