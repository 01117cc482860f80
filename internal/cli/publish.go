package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/publish"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

const (
	forgeTokenVariable = "ASSAY_FORGE_TOKEN" //nolint:gosec // A name, not a credential.
	publishAttempts    = 4
	maxPublishPause    = time.Minute
	maxInline          = 15
)

// pullRequestURL tells the kind of forge by the words before the number.
var (
	pullRequestURL = regexp.MustCompile(`^(https?://[^@?#]+?)/(pull|pulls|-/merge_requests)/(\d{1,18})(?:[/?#].*)?$`)
	forgeKinds     = map[string]string{"pull": "GitHub", "pulls": "Gitea", "-/merge_requests": "GitLab"}
)

// pullRequest is where a review is published.
type pullRequest struct {
	host   forge.Forge
	number int64
}

func newPullRequest(address string) (*pullRequest, error) {
	parts := pullRequestURL.FindStringSubmatch(strings.TrimSpace(address))
	if parts == nil {
		return nil, errors.New("--publish must be the URL of a pull or merge request's page")
	}
	token := os.Getenv(forgeTokenVariable)
	if strings.TrimSpace(token) == "" {
		return nil, fmt.Errorf("--publish needs the forge's token in %s", forgeTokenVariable)
	}
	number, _ := strconv.ParseInt(parts[3], 10, 64) // the pattern allows only digits
	host, err := forge.New(forge.Config{Kind: forgeKinds[parts[2]], URL: parts[1], APIURL: os.Getenv("ASSAY_FORGE_API_URL"), Token: token})
	return &pullRequest{host, number}, err
}

// pin takes the base and the head from the forge, so that no other change's verdict is published.
func (p *pullRequest) pin(ctx context.Context, change *task.Change) error {
	pull, err := p.host.PullRequest(ctx, p.number)
	if err != nil {
		return err
	}
	change.Base, change.Head, change.Intent = pull.BaseSHA, pull.HeadSHA, strings.TrimSpace(pull.Title+"\n\n"+pull.Body)
	if change.Base == "" {
		branches, err := p.host.Branches(ctx)
		change.Base = branches[pull.BaseRef]
		return err
	}
	return nil
}

// publish fails the status of a change that needs a human, since nothing here can wait for one.
func (p *pullRequest) publish(ctx context.Context, head string, result *report.Report) error {
	in := publish.Input{Report: result, Number: p.number, Commits: result.Commits, MaxInline: maxInline, Standing: publish.Standing{Stage: publish.Failed}}
	if in.Commits.Head = head; result.Verdict == review.MergeReady {
		in.Standing.Stage = publish.Passed
	}
	for attempt := 1; ; attempt++ {
		_, err := publish.Publish(ctx, p.host, in)
		pause := max(forge.RetryAfter(err), time.Duration(attempt)*time.Second)
		if !forge.Temporary(err) || attempt == publishAttempts || pause > maxPublishPause {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
