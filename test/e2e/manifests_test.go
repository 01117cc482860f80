//go:build e2e

package e2e

import (
	"maps"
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

// installOthersKinds installs the definitions of Argo Workflows, Tekton and Flux, without their controllers.
func installOthersKinds(ctx SpecContext) {
	GinkgoHelper()
	for _, path := range scenario.Must(filepath.Glob(cluster.Root + "/.cache/tools/crds/*.yaml")) {
		for _, definition := range manifestsIn(path) {
			unstructured.RemoveNestedField(definition.Object, "spec", "conversion") // a webhook that is not there
			Expect(client.IgnoreAlreadyExists(cluster.Create(ctx, definition))).To(Succeed())
			DeferCleanup(func(ctx SpecContext) error { return cluster.Delete(ctx, definition) })
		}
	}
}

var _ = Describe("Every manifest in the docs and the examples", Label("manifests"), func() {
	It("is accepted by the API server, with no unknown field", func(ctx SpecContext) {
		installOthersKinds(ctx)
		p, kinds := newProject(ctx), map[string]bool{}
		for _, path := range scenario.Must(doublestar.FilepathGlob(cluster.Root + "/{README.md,docs/**/*.md,examples/**/*.{md,yaml}}")) {
			for _, object := range manifestsIn(path) {
				object.SetNamespace(p.Namespace)
				create := func() error { return cluster.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict")) }
				// A new kind takes a moment to be served.
				Eventually(ctx, create).Should(Succeed(), path)
				kinds[object.GetKind()] = true
			}
		}
		Expect(slices.Collect(maps.Keys(kinds))).To(ContainElements("ReviewRun", "ReviewProfile", "WorkflowTemplate", "Task", "Pipeline", "Kustomization"))
	})
})
