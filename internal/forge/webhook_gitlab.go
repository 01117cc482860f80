package forge

import (
	"crypto/hmac"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxSkew is how old a signed delivery may be.
const maxSkew = 5 * time.Minute

// verifyGitLab takes the plain secret, or a signature if the secret is a signing token.
func verifyGitLab(d *Delivery, secret string) bool {
	if hmac.Equal([]byte(d.header.Get("X-Gitlab-Token")), []byte(secret)) {
		return true
	}
	id, timestamp := d.header.Get("Webhook-Id"), d.header.Get("Webhook-Timestamp")
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxSkew {
		return false
	}
	want := StandardSignature(secret, id, timestamp, d.body)
	return slices.ContainsFunc(strings.Fields(d.header.Get("Webhook-Signature")), func(given string) bool { return hmac.Equal([]byte(given), []byte(want)) })
}

// StandardSignature signs as Standard Webhooks does. A secret of the form
// whsec_<base64> stands for those bytes, and any other for itself.
func StandardSignature(secret, id, timestamp string, body []byte) string {
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(decoded) > 0 {
			key = decoded
		}
	}
	return "v1," + base64.StdEncoding.EncodeToString(sign(key, append([]byte(id+"."+timestamp+"."), body...)))
}

type labPayload struct {
	Kind       string `json:"object_kind"`
	Ref, After string
	Project    struct {
		WebURL  string `json:"web_url"`
		HTTPURL string `json:"git_http_url"`
		SSHURL  string `json:"git_ssh_url"`
	}
	Attributes struct {
		IID          int64
		Action, Note string
		NoteableType string `json:"noteable_type"`
	} `json:"object_attributes"`
	MergeRequest struct{ IID int64 } `json:"merge_request"`
}

func parseGitLab(d *Delivery) (Event, error) {
	var p labPayload
	if err := json.Unmarshal(d.body, &p); err != nil {
		return Event{}, err
	}
	event := Event{URLs: []string{p.Project.WebURL, p.Project.HTTPURL, p.Project.SSHURL}}
	switch a := p.Attributes; p.Kind {
	case "push":
		event.pushed(p.Ref, p.After)
	case "merge_request":
		event.Kind, event.Number = PullRequestChanged, a.IID
	case "note":
		if a.NoteableType == "MergeRequest" && a.Action != "update" {
			event.Kind, event.Number, event.Text = Commented, p.MergeRequest.IID, a.Note
		}

	}
	return event, nil
}
