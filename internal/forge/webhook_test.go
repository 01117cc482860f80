package forge

import (
	"encoding/hex"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
)

const hookSecret = "known to both"

// deliver signs a webhook as that kind of forge does, and reads it with the secret.
func deliver(kind, name, body, secret string) (Event, error) {
	signature := hex.EncodeToString(sign([]byte(hookSecret), []byte(body)))
	header := map[string]http.Header{
		"GitHub": {"X-Github-Event": {name}, "X-Hub-Signature-256": {"sha256=" + signature}},
		"Gitea":  {"X-Gitea-Event": {name}, "X-Gitea-Signature": {signature}},
		"GitLab": {"X-Gitlab-Token": {hookSecret}},
	}[kind]
	return (&Delivery{header, []byte(body)}).Event(kind, secret)
}

const (
	shopURL = "https://git.example.com/acme/shop"
	onHub   = `{"repository":{"html_url":"` + shopURL + `"},`
	onLab   = `{"project":{"web_url":"` + shopURL + `"},`
)

var deliveries = []struct {
	kind, name, body string
	want             Event
}{
	{"GitHub", "pull_request", onHub + `"action":"synchronize","pull_request":{"number":7}}`, Event{Kind: PullRequestChanged, Number: 7}},
	{"GitHub", "pull_request", onHub + `"action":"assigned","pull_request":{"number":7}}`, Event{Number: 7}},
	{"GitHub", "pull_request_review", onHub + `"action":"submitted","pull_request":{"number":7}}`, Event{Kind: PullRequestChanged, Number: 7}},
	{"GitHub", "issue_comment", onHub + `"action":"created","issue":{"number":7,"pull_request":{}},"comment":{"body":"hi"}}`, Event{Kind: Commented, Number: 7, Text: "hi"}},
	{"GitHub", "issue_comment", onHub + `"action":"created","issue":{"number":7},"comment":{"body":"on an issue"}}`, Event{}},
	{"GitHub", "push", onHub + `"ref":"refs/heads/a/b","after":"` + headSHA + `"}`, Event{Kind: BranchPushed, Branch: "a/b"}},
	{"GitHub", "push", onHub + `"ref":"refs/heads/gone","after":"0000000000000000000000000000000000000000"}`, Event{}},
	{"GitHub", "push", onHub + `"ref":"refs/tags/v1","after":"` + headSHA + `"}`, Event{}},
	{"GitHub", "ping", onHub + `"zen":"Hello."}`, Event{}},
	{"Gitea", "pull_request", onHub + `"action":"synchronized","pull_request":{"number":7}}`, Event{Kind: PullRequestChanged, Number: 7}},
	{"GitLab", "", onLab + `"object_kind":"merge_request","object_attributes":{"iid":7,"action":"update","updated_at":"2017-09-15 16:50:55 UTC"}}`, Event{Kind: PullRequestChanged, Number: 7}},
	{"GitLab", "", onLab + `"object_kind":"note","object_attributes":{"noteable_type":"MergeRequest","note":"hi"},"merge_request":{"iid":7}}`, Event{Kind: Commented, Number: 7, Text: "hi"}},
	{"GitLab", "", onLab + `"object_kind":"push","ref":"refs/heads/main","after":"` + headSHA + `"}`, Event{Kind: BranchPushed, Branch: "main"}},
	{"GitLab", "", onLab + `"object_kind":"pipeline","object_attributes":{"iid":3}}`, Event{}},
}

func TestAWebhookSaysWhereToLookOnlyUnderItsSecret(t *testing.T) {
	g := NewWithT(t)
	for _, d := range deliveries {
		d.want.URLs = []string{shopURL}
		g.Expect(deliver(d.kind, d.name, d.body, hookSecret+"\n")).To(Equal(d.want), d.body)
		for _, wrong := range []string{"", "another"} {
			g.Expect(deliver(d.kind, d.name, d.body, wrong)).Error().To(MatchError(ErrUnsigned))
		}
	}
}

func TestASignatureIsThatOfGitHubsExample(t *testing.T) {
	d := &Delivery{http.Header{"X-Hub-Signature-256": {"sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}}, []byte("Hello, World!")}
	NewWithT(t).Expect(verifyGitHub(d, "It's a Secret to Everybody")).To(BeTrue())
}

func FuzzWebhook(f *testing.F) {
	for _, d := range deliveries {
		f.Add(d.name, d.body)
	}
	f.Fuzz(func(t *testing.T, name, body string) {
		for kind := range kinds {
			if event, _ := deliver(kind, name, body, hookSecret); event.Kind != Ignored && event.Number <= 0 && event.Branch == "" {
				t.Errorf("%s: %+v leads nowhere", kind, event)
			}
		}
	})
}
