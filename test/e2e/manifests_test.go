//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"assay.dev/assay/test/scenario"
)

var (
	yamlBlock  = regexp.MustCompile("(?s)```yaml\n(.*?)```|<<END\n(.*?)\nEND")
	separators = regexp.MustCompile(`(?m)^---\n`)
)

// manifestsIn returns the Kubernetes objects of a YAML file, or of a Markdown file's examples.
func manifestsIn(path string) (objects []*unstructured.Unstructured) {
	GinkgoHelper()
	texts := []string{string(scenario.Must(os.ReadFile(path)))}
	if filepath.Ext(path) == ".md" {
		blocks := yamlBlock.FindAllStringSubmatch(texts[0], -1)
		texts = nil
		for _, block := range blocks {
			texts = append(texts, block[1]+block[2])
		}
	}
	for _, document := range separators.Split(strings.Join(texts, "\n---\n"), -1) {
		object := &unstructured.Unstructured{}
		Expect(yaml.UnmarshalStrict([]byte(document), &object.Object)).To(Succeed(), path)
		if object.GetKind() != "" {
			objects = append(objects, object)
		}
	}
	return objects
}

var _ = Describe("Every manifest in the docs and the examples", func() {
	It("is accepted, or is of another tool's kind", func(ctx SpecContext) {
		p, accepted := newProject(ctx), 0
		for _, path := range scenario.Must(doublestar.FilepathGlob(cluster.Root + "/{README.md,docs/*.md,examples/**/*.{md,yaml}}")) {
			for _, object := range manifestsIn(path) {
				if group := object.GroupVersionKind().Group; slices.Contains([]string{"argoproj.io", "kustomize.toolkit.fluxcd.io", "tekton.dev"}, group) {
					continue
				}
				object.SetNamespace(p.Namespace)
				Expect(cluster.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), path)
				accepted++
			}
		}
		Expect(accepted).To(BeNumerically(">", 10))
	})
})
