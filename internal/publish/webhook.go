package publish

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// PayloadVersion is the format of a Payload. Adding a field does not change it.
const PayloadVersion = 1

const (
	webhookTimeout = 10 * time.Second
	// maxAttention is the most items of attention in a Payload.
	maxAttention = 10
)

// WebhookFailed is the reason of every error from a Webhook.
const WebhookFailed review.Reason = "WebhookFailed"

// Webhook carries verdicts to chat or anything else, signed as Standard Webhooks are.
type Webhook struct {
	// URL never shows in an error, since that of a chat is a secret.
	URL, Secret     string
	CABundle, Proxy string
}

// Run names a run to the outside.
type Run struct {
	// UID tells it from every other run, also of the same name.
	UID        string `json:"uid"`
	Name       string `json:"name"`
	Repository string `json:"repository"`
}

// Payload is the body of a webhook.
type Payload struct {
	Version int `json:"version"`
	// ID is the same each time that one standing of one run is sent.
	ID string `json:"id"`
	// Text is the news in one line, where Slack and Mattermost look for it.
	Text        string         `json:"text"`
	Run         Run            `json:"run"`
	PullRequest int64          `json:"pullRequest,omitempty"`
	Commits     review.Commits `json:"commits"`
	Standing    Standing       `json:"standing"`
	// The rest is left out while findings are withheld.
	Verdict   review.Verdict          `json:"verdict,omitempty"`
	Findings  map[review.Severity]int `json:"findings,omitempty"`
	Attention []review.Attention      `json:"attention,omitempty"`
}

// chatEscaper keeps a name from being a mention or a link in a chat.
var chatEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b", "](", "]\u200b(")

// NewPayload describes how a run stands.
func NewPayload(run Run, in *Input) Payload {
	subject := fmt.Sprintf("%s at %.7s", run.Repository, in.Commits.Head)
	if in.Number != 0 {
		subject = fmt.Sprintf("%s, pull request %d", run.Repository, in.Number)
	}
	p := Payload{
		Version: PayloadVersion, Text: chatEscaper.Replace("Assay on " + subject + ". " + in.describe()),
		Run: run, PullRequest: in.Number, Commits: in.Commits, Standing: in.Standing,
	}
	if r := in.shown(); r != nil {
		p.Verdict, p.Attention, p.Findings = r.Verdict, r.Attention[:min(len(r.Attention), maxAttention)], map[review.Severity]int{}
		for i := range r.Findings {
			p.Findings[r.Findings[i].Severity]++
		}
	}
	p.ID = review.Digest(run.UID, string(p.Standing.Stage), string(p.Standing.Gate), string(p.Standing.Decision), string(p.Verdict))[:32]
	return p
}

// Send delivers how the run stands, once. After an error that is forge.Temporary,
// call it again: the receiver tells a repeat by its ID.
func (w Webhook) Send(ctx context.Context, run Run, in Input) error {
	request, err := w.request(ctx, NewPayload(run, &in))
	if err != nil {
		return err
	}
	roundTripper, err := transport.New(w.CABundle, w.Proxy)
	if err != nil {
		return review.Fail(WebhookFailed, "the webhook: %s", err)
	}
	defer roundTripper.CloseIdleConnections()
	client := transport.Client(roundTripper)
	client.Timeout = webhookTimeout
	response, err := client.Do(request)
	if err != nil {
		cause := transport.Redact(transport.Cause(err).Error(), request.URL.RequestURI())
		if advice := transport.Advice(err); advice != "" {
			return review.Fail(WebhookFailed, "the webhook cannot be reached (%s); %s", cause, advice)
		}
		return forge.Retryable(nil, review.Fail(WebhookFailed, "the webhook cannot be reached (%s); check its URL, and that the receiver is up", cause))
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return forge.Retryable(response.Header, review.Fail(WebhookFailed, "the webhook's receiver answered HTTP %d; try again later", status))
	}
	return review.Fail(WebhookFailed, "the webhook's receiver answered HTTP %d; check its URL and secret", response.StatusCode)
}

func (w Webhook) request(ctx context.Context, payload Payload) (*http.Request, error) {
	address, _ := transport.Credential(w.URL)
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, review.Fail(WebhookFailed, "the webhook's URL must be like https://chat.example.com/hooks/assay")
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, transport.Cause(err)
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", payload.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	if secret, _ := transport.Credential(w.Secret); secret != "" {
		request.Header.Set("Webhook-Signature", forge.StandardSignature(secret, payload.ID, timestamp, body))
	}
	return request, nil
}
