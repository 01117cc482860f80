package checks

import (
	"context"
	"strings"

	"assay.dev/assay/internal/checks/permissions"
)

// maxPermissionFindings bounds the findings about widened permissions.
const maxPermissionFindings = 50

func checkPermissions(_ context.Context, change *Change) (result, error) {
	files := make([]permissions.File, len(change.Files))
	for i, file := range change.Files {
		files[i] = permissions.File{
			Document: file.Document, RawBase: strings.TrimPrefix(file.RawBase, LinkPrefix), RawHead: strings.TrimPrefix(file.RawHead, LinkPrefix),
			BaseMode: file.BaseMode, HeadMode: file.HeadMode, Auxiliary: isAuxiliary(file.Path),
		}
	}
	findings, err := permissions.Widened(files)
	return result{findings: bound(findings, maxPermissionFindings, oneKind)}, err
}
