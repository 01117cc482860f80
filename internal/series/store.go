package series

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/keymutex"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=create;get;list;delete
// +kubebuilder:rbac:groups=assay.dev,resources=reviewrepositories/finalizers,verbs=update

// Each state of a series is an immutable ConfigMap that its repository owns. A change
// creates the next and deletes the last, so that only the manager, which alone may set
// the label assay.dev/run-uid, can say who approved what.
const (
	format        = "1"
	labelSeries   = "assay.dev/series"
	annotationKey = "assay.dev/series-key"
	keyFormat     = "format"
	keyGeneration = "generation"
	keyContent    = "series.json.gz"
	// maxBytes stays clear of a ConfigMap's limit of 1 MiB.
	maxBytes = 900 << 10

	kept  = 256
	locks = 251
)

// Store reads and writes series. The active manager is its only user.
type Store struct {
	client           client.Client
	reader           client.Reader
	states           *lru.Cache
	storing, writers keymutex.KeyMutex
}

// NewStore writes through c and reads through the uncached reader.
func NewStore(c client.Client, reader client.Reader) *Store {
	return &Store{c, reader, lru.New(kept), keymutex.NewHashed(locks), keymutex.NewHashed(locks)}
}

type state struct {
	series     *Series
	content    []byte
	generation int
	// names are the ConfigMaps that the next state replaces.
	names []string
}

func id(repository *v1alpha1.ReviewRepository, key Key) string {
	return review.Digest(string(repository.UID), strconv.FormatInt(key.Number, 10), key.Branch)[:16]
}

// Hold makes the caller the series' one writer to the forge, until it calls release.
func (s *Store) Hold(repository *v1alpha1.ReviewRepository, key Key) (release func()) {
	return lock(s.writers, id(repository, key))
}

func lock(mutex keymutex.KeyMutex, id string) func() {
	mutex.LockKey(id)
	return func() { _ = mutex.UnlockKey(id) } // it cannot fail
}

// Get returns a series, which the caller must not change.
func (s *Store) Get(ctx context.Context, repository *v1alpha1.ReviewRepository, key Key) (*Series, error) {
	defer lock(s.storing, id(repository, key))()
	present, err := s.load(ctx, repository, key)
	if err != nil {
		return nil, err
	}
	return present.series, nil
}

// Update changes a copy of a series, and stores it if it differs.
func (s *Store) Update(ctx context.Context, repository *v1alpha1.ReviewRepository, key Key, change func(*Series)) (*Series, error) {
	defer lock(s.storing, id(repository, key))()
	present, err := s.load(ctx, repository, key)
	if err != nil {
		return nil, err
	}
	next := &state{series: &Series{}, generation: present.generation + 1}
	if err := owned.Unpack(present.content, next.series); err != nil {
		return nil, err
	}
	change(next.series)
	if next.content, err = pack(next.series); err != nil || bytes.Equal(next.content, present.content) {
		return present.series, err
	}
	object := configMap(repository, key, next)
	s.states.Remove(id(repository, key)) // after an error, nobody knows which state stands
	if err := s.client.Create(ctx, object); err != nil {
		return nil, fmt.Errorf("saving the series' memory: %w", err)
	}
	next.names = append(s.remove(ctx, key.Namespace, present.names), object.Name)
	s.states.Add(id(repository, key), next)
	return next.series, nil
}

// pack forgets what a series too large to store can best do without. That costs a new reading.
func pack(series *Series) ([]byte, error) {
	for {
		content, err := owned.Pack(series)
		switch m := series.Memory; {
		case err != nil || len(content) <= maxBytes || m == nil:
			return content, err
		case m.Files != nil:
			m.Files, m.Lanes = nil, nil
		case len(m.Findings) > 0:
			m.Findings = m.Findings[:len(m.Findings)/2]
		default:
			series.Memory = nil
		}
	}
}

// remove returns the names that it could not delete.
func (s *Store) remove(ctx context.Context, namespace string, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return client.IgnoreNotFound(s.client.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}})) == nil
	})
}

// Delete forgets a series.
func (s *Store) Delete(ctx context.Context, repository *v1alpha1.ReviewRepository, key Key) error {
	defer lock(s.storing, id(repository, key))()
	present, err := s.load(ctx, repository, key)
	if err == nil {
		s.states.Remove(id(repository, key))
		s.remove(ctx, key.Namespace, present.names)
	}
	return err
}

// List returns the keys of a repository's series.
func (s *Store) List(ctx context.Context, repository *v1alpha1.ReviewRepository) (map[Key]bool, error) {
	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}}
	err := s.reader.List(ctx, list, client.InNamespace(repository.Namespace), client.MatchingLabels{v1alpha1.LabelRunUID: string(repository.UID)})
	keys := map[Key]bool{}
	for i := range list.Items {
		key, name := Key{Namespace: repository.Namespace, Repository: repository.Name}, list.Items[i].Annotations[annotationKey]
		if branch, isBranch := strings.CutPrefix(name, "refs/heads/"); isBranch {
			key.Branch = branch
		} else if key.Number, _ = strconv.ParseInt(name, 10, 64); key.Number <= 0 {
			continue
		}
		keys[key] = true
	}
	return keys, err
}

func configMap(repository *v1alpha1.ReviewRepository, key Key, s *state) *corev1.ConfigMap {
	name := strconv.FormatInt(key.Number, 10)
	if key.Number == 0 {
		name = "refs/heads/" + key.Branch
	}
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: key.Namespace, Name: owned.Fit(repository.Name, fmt.Sprintf("-series-%s-%d", id(repository, key), s.generation)),
			Labels:          map[string]string{v1alpha1.LabelRunUID: string(repository.UID), labelSeries: id(repository, key), "app.kubernetes.io/managed-by": "assay"},
			Annotations:     map[string]string{annotationKey: name},
			OwnerReferences: []metav1.OwnerReference{Owner(repository)},
		},
		Immutable: new(true),
		Data:      map[string]string{keyFormat: format, keyGeneration: strconv.Itoa(s.generation)}, BinaryData: map[string][]byte{keyContent: s.content},
	}
}

// Owner makes a repository the owner of an object.
func Owner(repository *v1alpha1.ReviewRepository) metav1.OwnerReference {
	return *metav1.NewControllerRef(repository, v1alpha1.GroupVersion.WithKind("ReviewRepository"))
}

func (s *Store) load(ctx context.Context, repository *v1alpha1.ReviewRepository, key Key) (*state, error) {
	if known, found := s.states.Get(id(repository, key)); found {
		return known.(*state), nil
	}
	var list corev1.ConfigMapList
	selector := client.MatchingLabels{v1alpha1.LabelRunUID: string(repository.UID), labelSeries: id(repository, key)}
	if err := s.reader.List(ctx, &list, client.InNamespace(key.Namespace), selector); err != nil {
		return nil, fmt.Errorf("reading the series' memory: %w", err)
	}
	latest := &state{series: &Series{Key: key}}
	for i := range list.Items {
		object, stored := &list.Items[i], &Series{}
		if got := object.Data[keyFormat]; got != format {
			return nil, fmt.Errorf("the memory %s has format %q, and this manager reads format %s; upgrade it", object.Name, got, format)
		}
		if err := owned.Unpack(object.BinaryData[keyContent], stored); err != nil {
			return nil, fmt.Errorf("the memory %s is damaged; delete it to start the series afresh: %w", object.Name, err)
		}
		// Anyone who may edit ConfigMaps can move a label, so the content says whose it is.
		if stored.Key != key {
			continue
		}
		latest.names = append(latest.names, object.Name)
		if generation, _ := strconv.Atoi(object.Data[keyGeneration]); generation > latest.generation {
			latest.series, latest.generation = stored, generation
		}
	}
	var err error
	if latest.content, err = owned.Pack(latest.series); err == nil {
		s.states.Add(id(repository, key), latest)
	}
	return latest, err
}
