package reviewer

import (
	"io/fs"
	"sync"

	"assay.dev/assay/internal/review"
)

// Revision is a digest of the prompts. A file that was read under another is read again.
var Revision = sync.OnceValue(func() string {
	var texts []string
	for _, name := range must(fs.Glob(prompts, "prompts/*.*")) {
		texts = append(texts, string(must(prompts.ReadFile(name))))
	}
	return review.Digest(texts...)
})
