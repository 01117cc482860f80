package trigger

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/credential"
	"assay.dev/assay/internal/forge"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/series"
)

var errElsewhere = errors.New("the webhook is about another repository")

// Handler serves the forges' webhooks.
func (t *Triggers) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /hooks/{namespace}/{name}", func(w http.ResponseWriter, request *http.Request) {
		err := t.receive(request, client.ObjectKey{Namespace: request.PathValue("namespace"), Name: request.PathValue("name")})
		if err == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		for refusal, status := range refusals {
			if errors.Is(err, refusal) {
				http.Error(w, refusal.Error(), status)
				return
			}
		}
		log.FromContext(request.Context()).Error(err, "Receiving a webhook")
		http.Error(w, "try again later", http.StatusServiceUnavailable)
	})
	return mux
}

var refusals = map[error]int{
	forge.ErrTooLarge: http.StatusRequestEntityTooLarge, forge.ErrUnsigned: http.StatusUnauthorized,
	forge.ErrMalformed: http.StatusBadRequest, errElsewhere: http.StatusUnprocessableEntity,
}

// receive answers alike for a wrong signature and for a repository that takes no webhooks, so that nobody learns names from it.
func (t *Triggers) receive(request *http.Request, name client.ObjectKey) error {
	ctx := request.Context()
	delivery, err := forge.ReadDelivery(request)
	if err != nil {
		return err
	}
	repository := &v1alpha1.ReviewRepository{}
	if err := t.client.Get(ctx, name, repository); err != nil || repository.Spec.Triggers == nil {
		return cmp.Or(client.IgnoreNotFound(err), forge.ErrUnsigned)
	}
	secret, err := t.Vault.In(name.Namespace).Value(ctx, repository.Spec.Triggers.WebhookSecretRef, credential.KeyWebhookSecret)
	if err != nil && review.AsFailure(err).Reason != credential.SecretNotFound {
		return err
	}
	event, err := delivery.Event(repository.Spec.Forge, secret)
	if err != nil || !worthALook(&event, &repository.Spec) {
		return err
	}
	if repository.Spec.IsPattern() {
		if name.Name, err = t.member(ctx, repository, event.URLs); err != nil {
			return err
		}
	} else if !slices.ContainsFunc(event.URLs, func(url string) bool { return pathOf(url) == pathOf(repository.Spec.URL) }) {
		return errElsewhere
	}
	t.look(ctx, series.Key{Namespace: name.Namespace, Repository: name.Name, Number: event.Number, Branch: event.Branch})
	return nil
}

// pathOf leaves out the host, by which a forge may not know itself as the cluster does. The signature vouches for it.
func pathOf(url string) string {
	_, path, _ := strings.Cut(forge.Identity(url), "/")
	return path
}

func worthALook(event *forge.Event, spec *v1alpha1.ReviewRepositorySpec) bool {
	switch event.Kind {
	case forge.Ignored:
		return false
	case forge.BranchPushed:
		return watches(spec, event.Branch)
	case forge.Commented:
		_, _, isCommand := parseCommand(event.Text)
		return isCommand
	default:
		return true
	}
}
