package secrets

import (
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	. "github.com/onsi/gomega"

	"assay.dev/assay/test/planted"
)

// awkward has matches at the edges of the text, across lines, side by side and after
// multibyte characters, and a line on which each attempt reads to the end.
func awkward() string {
	var text strings.Builder
	for _, secret := range planted.Secrets(3) {
		broken := strings.Replace(secret.Line, "= ", "=\n", 1)
		text.WriteString(secret.Value + " é" + secret.Line + secret.Line + "\r\n" + broken + "\nx" + secret.Value + "\n")
	}
	return text.String() + strings.Repeat("curl ", 200) + "\n" + fake("stripe-key").Value
}

func TestTheSearchFindsWhatTheExpressionFinds(t *testing.T) {
	g := NewWithT(t)
	text := awkward()
	for _, r := range builtIn().Rules {
		for _, keyword := range r.Keywords {
			g.Expect(len(keyword)).To(BeNumerically(">=", minLiteral), r.ID)
		}
		var own strings.Builder
		own.WriteString(text)
		for _, keyword := range r.Keywords {
			for _, length := range []int{24, 32, 40, 64} {
				value := fake("digitalocean-token").Value[7:][:length]
				own.WriteString("\n" + keyword + value + " " + strings.ToUpper(keyword) + "_KEY = '" + value + "'")
			}
		}
		search := r.compiled().search
		g.Expect(search.all(own.String(), lowerASCII(own.String()))).To(Equal(search.plain().FindAllStringSubmatchIndex(own.String(), -1)), r.ID)
	}
}

func TestWhatTheLibraryFindsIsMasked(t *testing.T) {
	g := NewWithT(t)
	stock, err := config.Default()
	g.Expect(err).NotTo(HaveOccurred())
	own := readCatalog(ownRules)
	for _, id := range slices.Concat(own.Without, own.Advisory) {
		g.Expect(stock.Rules).To(HaveKey(id))
	}
	g.Expect(stock.Rules["generic-api-key"].Filter).To(ContainSubstring(slowTest))

	text := awkward()
	masked := Mask(text)
	findings := detect.NewDetectorContext(t.Context(), stock, detect.ValidationOptions{}).DetectString(text)
	g.Expect(findings).NotTo(BeEmpty())
	for _, finding := range findings {
		g.Expect(strings.Contains(masked, finding.Secret)).To(BeFalse(), finding.RuleID)
	}
}
