package ledger

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"assay.dev/assay/internal/owned"
	"assay.dev/assay/internal/review"
)

// The diff is kept beside the records for people to read. Nothing is derived from it.
const diffName = "diff"

// SaveDiff keeps the change's hunks, as far as they fit one ConfigMap.
func (b *Book) SaveDiff(ctx context.Context, documents []review.Document) error {
	hunks := review.HunksOnly(documents)
	content, err := owned.Pack(hunks)
	for err == nil && len(content) > pieceBytes {
		hunks = hunks[:len(hunks)/2]
		content, err = owned.Pack(hunks)
	}
	if err != nil {
		return err
	}
	object := b.configMap(diffName, content)
	object.Data = map[string]string{keyFormat: format}
	return client.IgnoreAlreadyExists(b.ledger.client.Create(ctx, object))
}

// Diff returns what SaveDiff kept, or nothing.
func (b *Book) Diff(ctx context.Context) (documents []review.Document, err error) {
	var object corev1.ConfigMap
	err = b.ledger.reader.Get(ctx, client.ObjectKey{Namespace: b.run.Namespace, Name: owned.Name(b.run, diffName)}, &object)
	if err != nil || !owned.Is(&object, b.run, diffName) || object.Data[keyFormat] != format {
		return nil, client.IgnoreNotFound(err)
	}
	err = owned.Unpack(object.BinaryData[keyContent], &documents)
	return documents, err
}
