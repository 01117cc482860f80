package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=create;get;list;deletecollection

// A record is gzipped JSON. Its ConfigMap holds the first piece and names the
// shards that hold the rest, which are written before it.
const (
	format = "1"

	labelRecord = "assay.dev/record"
	keyFormat   = "format"
	keyShards   = "shards"
	keyContent  = "record.json.gz"

	// pieceBytes stays clear of a ConfigMap's limit of 1 MiB.
	pieceBytes = 768 << 10
)

// entry is the content of a record: one of its two fields.
type entry struct {
	Admission *Admission     `json:"admission,omitempty"`
	Record    *review.Record `json:"task,omitempty"`
}

func (e *entry) name() string {
	if e.Record == nil {
		return "admission"
	}
	return e.Record.Task
}

// create stores an entry and returns the one that stands: an earlier one wins.
func (b *Book) create(ctx context.Context, e *entry) (*entry, error) {
	content, err := owned.Pack(e)
	if err != nil {
		return nil, err
	}
	pieces := slices.Collect(slices.Chunk(content, pieceBytes))
	var shards []string
	for i, piece := range pieces[1:] {
		// Naming shards by content keeps two attempts at one task apart.
		shard := b.configMap("shard-"+review.Digest(string(piece), strconv.Itoa(i))[:16], piece)
		if err := client.IgnoreAlreadyExists(b.ledger.client.Create(ctx, shard)); err != nil {
			return nil, err
		}
		shards = append(shards, shard.Name)
	}
	head := b.configMap(e.name(), pieces[0])
	head.Labels[labelRecord] = e.name()
	head.Data = map[string]string{keyFormat: format, keyShards: strings.Join(shards, " ")}
	if err := b.ledger.client.Create(ctx, head); !apierrors.IsAlreadyExists(err) {
		return e, err
	}
	var earlier corev1.ConfigMap
	if err := b.ledger.reader.Get(ctx, client.ObjectKeyFromObject(head), &earlier); err != nil {
		return nil, err
	}
	return b.decode(ctx, &earlier, e.name())
}

func (b *Book) configMap(suffix string, piece []byte) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: owned.Meta(b.run, suffix), Immutable: new(true), BinaryData: map[string][]byte{keyContent: piece}}
}

func (b *Book) load(ctx context.Context) error {
	var heads corev1.ConfigMapList
	selector := client.MatchingLabels{v1alpha1.LabelRunUID: string(b.run.UID)}
	if err := b.ledger.reader.List(ctx, &heads, client.InNamespace(b.run.Namespace), selector, client.HasLabels{labelRecord}); err != nil {
		return fmt.Errorf("listing the run's records: %w", err)
	}
	for i := range heads.Items {
		e, err := b.decode(ctx, &heads.Items[i], heads.Items[i].Labels[labelRecord])
		if err != nil {
			return err
		}
		b.remember(e)
	}
	return nil
}

func (b *Book) decode(ctx context.Context, head *corev1.ConfigMap, name string) (*entry, error) {
	if !owned.Is(head, b.run, name) {
		return nil, fmt.Errorf("ConfigMap %s is not this run's record of %s; delete it", head.Name, name)
	}
	if got := head.Data[keyFormat]; got != format {
		return nil, fmt.Errorf("the record %s has format %q, and this manager reads format %s; upgrade it", head.Name, got, format)
	}
	content := head.BinaryData[keyContent]
	for shardName := range strings.FieldsSeq(head.Data[keyShards]) {
		var shard corev1.ConfigMap
		if err := b.ledger.reader.Get(ctx, client.ObjectKey{Namespace: head.Namespace, Name: shardName}, &shard); err != nil {
			return nil, fmt.Errorf("reading the record %s: %w", head.Name, err)
		}
		if shard.Labels[v1alpha1.LabelRunUID] != string(b.run.UID) {
			return nil, fmt.Errorf("ConfigMap %s is not a part of the record %s", shardName, head.Name)
		}
		content = append(content, shard.BinaryData[keyContent]...)
	}
	e := &entry{}
	err := owned.Unpack(content, e)
	if err == nil && (e.name() != name || e.Admission == nil && e.Record == nil) {
		err = errors.New("it holds something else")
	}
	if err != nil {
		return nil, fmt.Errorf("the record %s is damaged; delete it to do its task again: %w", head.Name, err)
	}
	return e, nil
}
