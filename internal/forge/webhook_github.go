package forge

import (
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

// Gitea's webhooks follow GitHub's, but for their headers and a few words.

func verifyGitHub(d *Delivery, secret string) bool {
	signature, ok := strings.CutPrefix(d.header.Get("X-Hub-Signature-256"), "sha256=")
	return ok && d.signedInHex(signature, secret)
}

func verifyGitea(d *Delivery, secret string) bool {
	return d.signedInHex(d.giteaHeader("Signature"), secret)
}

func (d *Delivery) signedInHex(signature, secret string) bool {
	given, err := hex.DecodeString(signature)
	return err == nil && hmac.Equal(given, sign([]byte(secret), d.body))
}

func (d *Delivery) giteaHeader(name string) string {
	return cmp.Or(d.header.Get("X-Gitea-"+name), d.header.Get("X-Forgejo-"+name))
}

func parseGitHub(d *Delivery) (Event, error) {
	return parseHubPayload(d.header.Get("X-Github-Event"), d.body)
}

func parseGitea(d *Delivery) (Event, error) {
	return parseHubPayload(d.giteaHeader("Event"), d.body)
}

type hubPayload struct {
	Action, Ref, After string
	Repository         struct {
		HTMLURL  string `json:"html_url"`
		CloneURL string `json:"clone_url"`
		SSHURL   string `json:"ssh_url"`
	}
	PullRequest struct{ Number int64 } `json:"pull_request"`
	Issue       struct {
		Number      int64
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct{ Body string }
}

// hubActions are those of a pull request that may start or end a run.
var hubActions = strings.Fields(`opened reopened closed synchronize synchronized edited ready_for_review converted_to_draft
	labeled unlabeled label_updated label_cleared`)

func parseHubPayload(name string, body []byte) (Event, error) {
	var p hubPayload
	if err := json.Unmarshal(body, &p); err != nil || name == "" {
		return Event{}, ErrMalformed
	}
	event := Event{URLs: []string{p.Repository.HTMLURL, p.Repository.CloneURL, p.Repository.SSHURL}, Number: p.PullRequest.Number}
	switch name {
	case "push":
		event.pushed(p.Ref, p.After)
	case "pull_request":
		if slices.Contains(hubActions, p.Action) {
			event.Kind = PullRequestChanged
		}
	case "issue_comment", "pull_request_review_comment":
		if p.Action == "created" && (name != "issue_comment" || p.Issue.PullRequest != nil) {
			event.Kind, event.Number, event.Text = Commented, cmp.Or(event.Number, p.Issue.Number), p.Comment.Body
		}
	case "pull_request_review", "pull_request_approved", "pull_request_rejected", "pull_request_comment":
		event.Kind = PullRequestChanged
	}
	return event, nil
}
