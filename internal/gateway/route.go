package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// provider speaks one API.
type provider struct {
	defaultURL string
	// path is what the SDK adds to the base URL. People paste some or all of it.
	path []string
	// ask makes one attempt.
	ask func(context.Context, *connection, prompt) (answer, error)
}

var providers = map[model.Provider]provider{
	model.OpenAI:    {"https://api.openai.com/v1", []string{"/completions", "/chat"}, askOpenAI},
	model.Anthropic: {"https://api.anthropic.com", []string{"/messages", "/v1"}, askAnthropic},
}

// prompt is a request as one attempt sends it: Model is the provider's name for it.
type prompt struct {
	model.Request
	temperature *float64
	effort      string
	quirks      quirks
}

// answer is a reply as the server gave it.
type answer struct {
	reply model.Reply
	usage review.Usage
	// fault is set if the server did the work, but the reply is of no use.
	fault *fault
}

// route is one model at one URL, reached with one key.
type route struct {
	*connection
	provider provider
	model    string
	health   health
	// slots follows this key's rate limits; server is shared by all routes to the URL.
	slots  limiter
	server *limiter
}

func newRoute(endpoint model.Endpoint) (*route, error) {
	provider, ok := providers[endpoint.Provider]
	if !ok {
		return nil, review.Fail(review.ModelNotFound, "model %q has the unknown provider %q; use OpenAI or Anthropic", endpoint.Name, endpoint.Provider)
	}
	base, err := url.Parse(cmp.Or(strings.TrimSpace(endpoint.URL), provider.defaultURL))
	if err != nil || base.Hostname() == "" || base.User != nil || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, review.Fail(review.ModelNotFound, "the URL of model %q is not an http or https URL without credentials; write it like %s", endpoint.Name, provider.defaultURL)
	}
	key, ok := transport.Credential(endpoint.APIKey)
	if !ok {
		return nil, review.Fail(review.ModelKeyRefused, "the key of model %q holds a line break or a character that no key has; copy it again", endpoint.Name)
	}
	roundTripper, err := transport.New(endpoint.CABundle, "")
	if err != nil {
		return nil, review.Fail(review.ModelUnavailable, "model %q: %s", endpoint.Name, err)
	}
	path := strings.TrimRight(base.EscapedPath(), "/")
	for _, part := range provider.path {
		path = strings.TrimSuffix(path, part)
	}
	return &route{provider: provider, model: endpoint.Model, connection: &connection{
		address: base.Scheme + "://" + base.Host + path,
		host:    strings.ToLower(base.Hostname()),
		query:   base.RawQuery,
		key:     key,
		client:  transport.Client(roundTripper),
	}}, nil
}

// failure words a fault for the user.
func (r *route) failure(f *fault) *review.Failure {
	// Masking comes before clipping, which could leave half a secret unrecognised.
	said := transport.Redact(secrets.Mask(f.said), r.key)
	if r.query != "" {
		said = transport.Redact(said, r.query)
	}
	if said != "" {
		said = " (" + review.Clip(said, maxSaid) + ")"
	}
	return review.Fail(f.reason, "model %s at %s %s%s; %s", r.model, transport.Redact(r.address, r.key), f.what, said, f.advice)
}

// members opens a JSON object for an SDK that wants a map. Its values stay as
// they are, since a model writes properties in the order of the schema.
func members(object json.RawMessage) map[string]any {
	var raw map[string]json.RawMessage
	_ = json.Unmarshal(object, &raw) // anything but an object is sent as an empty one, which servers refuse by name
	opened := make(map[string]any, len(raw))
	for name, value := range raw {
		opened[name] = value
	}
	return opened
}

// arguments are those of an earlier call. Servers refuse a whole conversation over
// broken ones, which the tool's answer has already pointed out.
func arguments(call model.ToolCall) json.RawMessage {
	if text := json.RawMessage(strings.TrimSpace(call.Arguments)); json.Valid(text) && text[0] == '{' {
		return text
	}
	return json.RawMessage("{}")
}
