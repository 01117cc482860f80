package cli

import (
	"fmt"
	"net/url"
	"os"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/model"
)

// keyIfSet is the secretRef of a model that --model names. A server of the
// user's own may need no key, so for it the variable may be unset.
const keyIfSet = "assay.command-line"

type provider struct {
	name model.Provider
	// variable holds the key, which the provider's own host always demands.
	variable, host string
}

var providers = []provider{
	{model.OpenAI, "OPENAI_API_KEY", "api.openai.com"},
	{model.Anthropic, "ANTHROPIC_API_KEY", "api.anthropic.com"},
}

func findProvider(name string) (provider, bool) {
	for _, p := range providers {
		if strings.EqualFold(string(p.name), name) {
			return p, true
		}
	}
	return provider{}, false
}

func (p provider) hosts(address string) bool {
	parsed, err := url.Parse(address)
	return address == "" || err == nil && strings.EqualFold(parsed.Hostname(), p.host)
}

// apiKey stands the provider's variable in for a model's Secret.
func apiKey(m *v1alpha1.Model) (string, error) {
	p, _ := findProvider(m.Provider)
	key := strings.TrimSpace(os.Getenv(p.variable))
	switch {
	case m.SecretRef == nil && p.hosts(m.URL):
		return "", fmt.Errorf("the model %q has no secretRef, so it gets no key, and %s needs one; add a secretRef to use %s", m.Name, p.host, p.variable)
	case m.SecretRef == nil:
		return "", nil
	case key == "" && p.hosts(m.URL):
		return "", fmt.Errorf("%s is not set, and %s needs a key; set it, or name your own server with --model-url", p.variable, p.host)
	case key == "" && m.SecretRef.Name != keyIfSet:
		return "", fmt.Errorf("%s is not set; it stands in for the secretRef of the model %q", p.variable, m.Name)
	}
	return key, nil
}

// knowledgeToken stands a variable in for an MCP server's Secret.
func knowledgeToken(server *v1alpha1.KnowledgeServer) (string, error) {
	if server.SecretRef == nil {
		return "", nil
	}
	variable := "ASSAY_MCP_TOKEN_" + strings.ToUpper(strings.ReplaceAll(server.Name, "-", "_"))
	token := strings.TrimSpace(os.Getenv(variable))
	if token == "" {
		return "", fmt.Errorf("%s is not set; it stands in for the secretRef of the MCP server %q", variable, server.Name)
	}
	return token, nil
}
