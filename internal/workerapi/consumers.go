package workerapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/consumers"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
)

// relayConsumer passes on a fetch of a repository that the profile names as a consumer.
func (c *call) relayConsumer() error {
	name := c.request.PathValue("name")
	if !slices.Contains(c.state.Settings.Consumers.Repositories, name) {
		return refuse(http.StatusForbidden, "the profile does not name that repository")
	}
	var repository v1alpha1.ReviewRepository
	err := c.Client.Get(c.request.Context(), client.ObjectKey{Namespace: c.run.Namespace, Name: name}, &repository)
	switch {
	case apierrors.IsNotFound(err):
		return refuse(http.StatusNotFound, "ReviewRepository %s does not exist", name)
	case err != nil:
		return err
	case !strings.HasPrefix(repository.Spec.URL, "http"):
		return refuse(http.StatusNotFound, "a consumer needs an http or https url")
	}
	return c.relay(&repository.Spec)
}

// search looks for one of the plan's surfaces in the organisation. It does not name a
// private repository, since the finding may be published in a public one.
func (c *call) search() error {
	var surface review.Surface
	if err := c.decode(&surface); err != nil {
		return err
	}
	if !c.state.Settings.Consumers.Organization || !slices.Contains(c.state.Plan().Surfaces, surface) {
		return refuse(http.StatusForbidden, "that is not a surface of the change")
	}
	ctx := c.request.Context()
	host, err := c.secrets().Forge(ctx, &c.book.Admission().Repository)
	searcher, searches := host.(forge.CodeSearcher)
	if err != nil || !searches {
		return cmp.Or[error](err, review.Fail(review.TaskFailed, "only a ReviewRepository on GitHub has an organisation to search"))
	}
	matches, complete, err := searcher.SearchCode(ctx, surface.Name)
	if err != nil {
		return err
	}
	hits := consumers.Hits{Complete: complete}
	// The search ignores punctuation and case, and shows too little of a file to hold it to a scope.
	surface.Scope = ""
	for _, match := range matches {
		switch {
		case consumers.Uses(&surface, strings.Join(match.Fragments, "\n")) == 0:
		case match.Private:
			hits.Places = append(hits.Places, "a private repository")
		default:
			hits.Places = append(hits.Places, match.Repository+": "+match.Path)
		}
	}
	return c.reply(hits)
}
