package model

// Provider names an API for models.
type Provider string

// The providers.
const (
	OpenAI    Provider = "OpenAI"
	Anthropic Provider = "Anthropic"
)

// Endpoint says how to reach a model. Only the gateway's process holds one.
type Endpoint struct {
	// Name is the model's name in the profile, and Model its name at the provider.
	Name     string
	Model    string
	Provider Provider
	// URL is the API's base. Empty means the provider's own.
	URL    string
	APIKey string
	// CABundle is PEM to trust beside the system's authorities.
	CABundle string
	// Temperature and ReasoningEffort are sent only if set.
	Temperature     *float64
	ReasoningEffort string
	// Concurrency is the most calls in flight to the URL, across all runs.
	Concurrency int
	// Fallback names the endpoint to ask when this one fails.
	Fallback string
	Price    Price
}

// Price is what a million tokens cost.
type Price struct{ Input, CachedInput, Output float64 }

// Of gives the cost of that many tokens. The cached ones are among the input.
func (p Price) Of(input, cached, output int64) float64 {
	return (float64(input-cached)*p.Input + float64(cached)*p.CachedInput + float64(output)*p.Output) / 1e6
}

// KnowledgeServer says how to reach an MCP server. Only the gateway's process holds one.
type KnowledgeServer struct {
	Name, URL, Token, CABundle string
	// Tools are the only ones that may be called.
	Tools []string
}
