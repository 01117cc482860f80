package forge

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// botSuffix ends the login of an App's account. No person's login can have it.
const botSuffix = "[bot]"

// gitHubApp acts as an App's installation on the repository.
type gitHubApp struct {
	*gitHub
	id     int64
	signer *ghinstallation.AppsTransport
	// app calls as the App itself, which can do little but issue tokens.
	app          *gitHub
	installation once[installation]
}

type installation struct {
	id     int64
	slug   string
	tokens *ghinstallation.Transport
}

func openGitHubApp(s *site, id, key string) (Forge, error) {
	a := &gitHubApp{}
	id, _ = transport.Credential(id)
	var err error
	if a.id, err = strconv.ParseInt(id, 10, 64); err != nil {
		return nil, review.Fail(review.CredentialRefused, "the App's ID is not a number; copy the App ID, not the client ID, from its settings")
	}
	if a.signer, err = ghinstallation.NewAppsTransport(s.http.Transport, a.id, []byte(strings.TrimPrefix(key, "\ufeff"))); err != nil {
		return nil, review.Fail(review.CredentialRefused, "the App's key is not an RSA private key in PEM; generate one in its settings")
	}
	a.signer.BaseURL = s.api
	asApp, asInstallation := *s.http, *s.http
	asApp.Transport, asInstallation.Transport = a.signer, a
	if a.app, err = newGitHub(s, &asApp, ""); err != nil {
		return nil, err
	}
	if a.gitHub, err = newGitHub(s, &asInstallation, ""); err != nil {
		return nil, err
	}
	a.identify = func(ctx context.Context) (User, error) {
		installed, err := a.installed(ctx)
		return User{Login: installed.slug + botSuffix}, err
	}
	return a, nil
}

func (a *gitHubApp) installed(ctx context.Context) (installation, error) {
	return a.installation.get(ctx, func(ctx context.Context) (installation, error) {
		found, response, err := a.app.client.Apps.GetRepositoryInstallation(ctx, a.owner, a.name)
		switch err = a.fail(response, err); {
		case faultOf(err).status == http.StatusNotFound:
			return installation{}, fault{Failure: review.Fail(review.CredentialRefused, "the App is not installed on the %s; install it there, or check url", a.title)}
		case err != nil:
			return installation{}, err
		}
		return installation{found.GetID(), found.GetAppSlug(), ghinstallation.NewFromAppsTransport(a.signer, found.GetID())}, nil
	})
}

// RoundTrip adds the installation's token, which ghinstallation renews.
func (a *gitHubApp) RoundTrip(request *http.Request) (*http.Response, error) {
	installed, err := a.installed(request.Context())
	if err != nil {
		return nil, err
	}
	return installed.tokens.RoundTrip(request)
}

func (a *gitHubApp) GitToken(ctx context.Context) (string, error) {
	installed, err := a.installed(ctx)
	if err != nil {
		return "", err
	}
	token, response, err := a.app.client.Apps.CreateInstallationToken(ctx, installed.id, &github.InstallationTokenOptions{
		Repositories: []string{a.name}, Permissions: &github.InstallationPermissions{Contents: new("read")},
	})
	return token.GetToken(), a.fail(response, err)
}

var conclusions = map[State]string{Success: "success", Failure: "failure", Error: "cancelled"}

// SetStatus carries on the App's unfinished check run, or starts another.
func (a *gitHubApp) SetStatus(ctx context.Context, commit string, status Status) error {
	runs, err := a.checkRuns(ctx, commit, github.ListCheckRunsOptions{CheckName: &status.Name, AppID: &a.id})
	if err != nil {
		return err
	}
	run := github.UpdateCheckRunOptions{
		Name: status.Name, Status: new("in_progress"), DetailsURL: unlessEmpty(status.URL),
		Output: &github.CheckRunOutput{Title: &status.Description, Summary: &status.Description},
	}
	if status.State != Pending {
		run.Status, run.Conclusion = new("completed"), new(conclusions[status.State])
	}
	if len(runs) > 0 && runs[0].GetStatus() != "completed" {
		_, response, err := a.client.Checks.UpdateCheckRun(ctx, a.owner, a.name, runs[0].GetID(), run)
		return a.fail(response, err)
	}
	_, response, err := a.client.Checks.CreateCheckRun(ctx, a.owner, a.name, github.CreateCheckRunOptions{
		HeadSHA: commit, Name: run.Name, Status: run.Status, Conclusion: run.Conclusion, DetailsURL: run.DetailsURL, Output: run.Output,
	})
	return a.fail(response, err)
}
