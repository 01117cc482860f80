package credential

import (
	"cmp"
	"context"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/internal/transport"
)

// The keys of a forge's Secret.
const (
	keyToken  = "token"
	keyAppID  = "appID"
	keyAppKey = "privateKey"
)

// KeyWebhookSecret holds what a webhook is signed with, coming in or going out.
const KeyWebhookSecret = "secret"

// Forge checks a repository's settings without calling out. It returns the forge, or
// nil if the repository names none.
func (s Secrets) Forge(ctx context.Context, spec *v1alpha1.ReviewRepositorySpec) (forge.Forge, error) {
	if err := s.CheckHosts(spec.URL, spec.APIURL, spec.Proxy); err != nil {
		return nil, err
	}
	values, err := s.Values(ctx, spec.SecretRef, keyToken, keyAppKey)
	if err != nil {
		return nil, err
	}
	if spec.Forge == "" {
		_, err = transport.New(spec.CABundle, spec.Proxy)
		return nil, invalid(err)
	}
	config := forge.Config{
		Kind: spec.Forge, URL: spec.URL, APIURL: spec.APIURL, CABundle: spec.CABundle, Proxy: spec.Proxy,
		Token: values[keyToken], AppID: values[keyAppID], AppKey: values[keyAppKey],
	}
	if kept, found := s.forges.Get(config); found {
		return kept.(forge.Forge), nil
	}
	host, err := forge.New(config)
	if err != nil {
		return nil, invalid(err)
	}
	s.forges.Add(config, host)
	return host, nil
}

func invalid(err error) error {
	if err == nil {
		return nil
	}
	return review.Fail(InvalidRepository, "%s", err)
}

// GitLogin returns what the manager fetches a repository over HTTP with. Both are empty for a public one.
func (s Secrets) GitLogin(ctx context.Context, spec *v1alpha1.ReviewRepositorySpec) (user, password string, err error) {
	if err := s.CheckHosts(spec.URL, spec.Proxy); err != nil {
		return "", "", err
	}
	if spec.CloneSecretRef != nil {
		values, err := s.Values(ctx, spec.CloneSecretRef, task.KeyPassword)
		return values[task.KeyUsername], values[task.KeyPassword], err
	}
	user = cmp.Or(forge.GitUser(spec.Forge), "git")
	values, err := s.Values(ctx, spec.SecretRef, keyToken, keyAppKey)
	if err != nil || values[keyAppKey] == "" {
		return user, values[keyToken], err
	}
	host, err := s.Forge(ctx, spec)
	if app, ok := host.(forge.GitTokenSource); ok {
		password, err = app.GitToken(ctx)
	}
	return user, password, err
}

// CheckClone confirms that the clone credential has the keys that the URL needs.
func (s Secrets) CheckClone(ctx context.Context, spec *v1alpha1.ReviewRepositorySpec) error {
	keys := []string{task.KeyIdentity, task.KeyKnownHosts}
	if strings.HasPrefix(spec.URL, "http") {
		keys = []string{task.KeyUsername, task.KeyPassword}
	}
	for _, key := range keys {
		if _, err := s.Value(ctx, spec.CloneSecretRef, key); err != nil {
			return err
		}
	}
	return nil
}
