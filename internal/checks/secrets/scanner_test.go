package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/planted"
)

func fake(kind string) planted.Secret {
	for _, secret := range planted.Secrets(7) {
		if secret.Kind == kind {
			return secret
		}
	}
	panic("no planted secret of the kind " + kind)
}

func withGutter(text string) string {
	var prompt strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&prompt, "%d + %s\n", 1200+i, line)
	}
	return prompt.String()
}

func TestPlantedSecretsAreFoundAndMasked(t *testing.T) {
	g := NewWithT(t)
	total, missed := 0, map[string]int{}
	found := 0
	for seed := range uint64(25) {
		for _, secret := range planted.Secrets(seed) {
			total++
			text, scanner := "first\n"+secret.Line+"\nlast\n", new(Scanner)
			if len(scanner.Scan("app/settings.txt", text)) == 0 {
				missed[secret.Kind]++
				continue
			}
			found++
			masked := scanner.Redact(text)
			g.Expect(masked).NotTo(ContainSubstring(secret.Value[len(secret.Value)-8:]), secret.Kind)
			g.Expect(strings.Count(masked, "\n")).To(Equal(strings.Count(text, "\n")), secret.Kind)
			g.Expect(scanner.Redact("seen "+secret.Value)).NotTo(ContainSubstring(secret.Value), secret.Kind)
			g.Expect(Mask(withGutter(text))).NotTo(ContainSubstring(secret.Value), secret.Kind)
			g.Expect(Mask(withGutter(masked))).To(Equal(withGutter(masked)), secret.Kind)
		}
	}
	t.Logf("found %d of %d; missed %v", found, total, missed)
	g.Expect(len(planted.Secrets(0))).To(BeNumerically(">=", 30))
	g.Expect(found * 100).To(BeNumerically(">", total*95))
}

func TestOnlyTheValueIsMasked(t *testing.T) {
	token, google, random := fake("github-token").Value, fake("google-api-key").Value, fake("api-key").Value
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, c := range []struct{ name, path, around, value, rule string }{
		{"beside a lookup", "main.go", "token := os.Getenv(\"TOKEN\")\ntoken = \"%s\"", token, "github-pat"},
		{"with an allow comment", "main.go", `t := "%s" // gitleaks:allow`, token, "github-pat"},
		{"on a path that the library excuses", "node_modules/@octokit/auth-token/README.md", "%s", token, "github-pat"},
		{"dressed as a mask", "a.txt", review.MaskPrefix + "%s]", token, "github-pat"},
		{"in a sentence", "", "Use %s.", google, "gcp-api-key"},
		{"in Chinese text", "", "密钥%s。", google, "gcp-api-key"},
		{"in a URL", "", "nats://app:%s@example.com:4222", random, "generic-url-password"},
		{"as a URL's user", "", "https://%s@example.com/a.git", token, "github-pat"},
		{"given to curl", "a.sh", "curl -s \\\n  -u %s https://example.com", "ci:" + random, "curl-auth-user"},
		{"in base64", "", "VALUE=%s", encode("token: " + token), "github-pat"},
		{"in base64 twice", "", "a: %s", encode(`{"a":"` + encode(token) + `"}`), "github-pat"},
		{"in hex", "", "a: %s", hex.EncodeToString([]byte(token)), "github-pat"},
		{"a key in base64", "", "tls.key: %s", encode(fake("rsa-private-key").Line), "private-key"},
		{"in a Secret", "s.yaml", "kind: Secret\r\ndata:\r\n  a: x\r\n  b: %s\r\n---\r\ndata:\r\n  c: ordinary-value\r\n", encode("open sesame"), "kubernetes-secret"},
		{"a common word", "db.py", "import postgres\npassword = \"%s\"\npostgres.connect()", "postgres", "generic-password"},
	} {
		t.Run(c.name, func(t *testing.T) {
			masked := new(Scanner).Mask(c.path, fmt.Sprintf(c.around, c.value))
			NewWithT(t).Expect(masked).To(Equal(fmt.Sprintf(c.around, review.MaskPrefix+c.rule+"]")))
		})
	}
}

func TestOrdinaryCodeIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"password := request.FormValue(name)",
		"token = oauth2ClientSecretV1Name",
		"<token>urn:oauth2:grant:v1</token>",
		"env:\n- name: API_KEY\n  value: $(SHARED_V2_KEY)",
		"apiKey = settings.DefaultProviderKey",
		"url := fmt.Sprintf(\"postgres://%s:%s@%s/db\", user, password, host)",
		"dsn := \"postgres://app:${PASSWORD}@db/app\"",
		"id := \"AKIA" + "IOSFODNN7EXAMPLE\"",
		"const head = \"-----BEGIN PRIVATE KEY-----\"\nbody := strings.TrimPrefix(configuredSigningKeyWithoutAnyWhitespace, head)\nconst foot = \"-----END PRIVATE KEY-----\"",
	} {
		NewWithT(t).Expect(new(Scanner).Mask("main.go", text)).To(Equal(text))
	}
}

func TestEveryLineOfAPrivateKeyIsMasked(t *testing.T) {
	lines := strings.Split(fake("rsa-private-key").Line, "\n")
	masks := append([]string(nil), lines...)
	for i := 1; i < len(masks)-1; i++ {
		masks[i] = review.MaskPrefix + "private-key]"
	}
	for _, separator := range []string{"\n", "\r\n", "\n    ", `\n`, "\\n\" +\n\t\"", "\n1204 + "} {
		g := NewWithT(t)
		g.Expect(Mask(strings.Join(lines, separator))).To(Equal(strings.Join(masks, separator)))
		g.Expect(Mask(strings.Join(lines[:3], separator))).To(Equal(strings.Join(masks[:3], separator)), "cut short")
	}
}

func TestWhatCountsAsProviderShaped(t *testing.T) {
	g := NewWithT(t)
	shaped := func(text string) bool {
		matches := new(Scanner).Scan("a.txt", text)
		return len(matches) > 0 && matches[0].Provider
	}
	advisory := regexp.MustCompile(`^(twilio-key|jwt|aws-secret-key|azure-storage-key|datadog-key|database-url|bearer-token|api-key|password)$`)
	for _, secret := range planted.Secrets(7) {
		g.Expect(shaped(secret.Line)).To(Equal(!advisory.MatchString(secret.Kind)), secret.Kind)
	}
	random := fake("api-key").Value
	g.Expect(shaped("sk_test_" + random)).To(BeFalse())
	g.Expect(shaped("ghp_" + random[:29] + "EXAMPLE")).To(BeFalse())
	g.Expect(shaped("prf_expand_label_with_sha256_context(x)")).To(BeFalse())
	g.Expect(shaped(random + "+EAAA" + random + "\n")).To(BeFalse())
}

func TestOwnPatternsAndAllowList(t *testing.T) {
	g := NewWithT(t)
	scanner, err := New(Options{
		Patterns:    []Pattern{{Name: "acme", Regexp: regexp.MustCompile(`acme:(\w+)`)}},
		AllowValues: []*regexp.Regexp{regexp.MustCompile(`^demo`)},
		AllowPath:   func(path string) bool { return path == "fake.txt" },
	})
	g.Expect(err).NotTo(HaveOccurred())

	text := "acme:live\n\nacme:demo\nacme:live"
	matches := scanner.Scan("a.txt", text)
	g.Expect(matches).To(HaveExactElements(
		Match{Rule: "acme", StartLine: 1, EndLine: 1, Provider: true, Digest: matches[2].Digest},
		And(HaveField("StartLine", 3), HaveField("Allowed", true), HaveField("Digest", Not(Equal(matches[0].Digest)))),
		HaveField("StartLine", 4),
	))
	g.Expect(scanner.Scan("fake.txt", text)).To(HaveEach(HaveField("Allowed", true)))
	g.Expect(scanner.Redact(text)).To(Equal("acme:[MASKED:acme]\n\nacme:[MASKED:acme]\nacme:[MASKED:acme]"))

	_, err = New(Options{Patterns: []Pattern{{Name: "a]\nb", Regexp: regexp.MustCompile(`x`)}}})
	g.Expect(err).To(MatchError(ContainSubstring("name")))
}

func TestAValueSeenInOneFileIsMaskedInAll(t *testing.T) {
	scanner, all := new(Scanner), planted.Secrets(7)
	var group sync.WaitGroup
	for _, secret := range all {
		group.Go(func() { scanner.Mask("a.txt", secret.Line) })
	}
	group.Wait()
	for _, secret := range all {
		NewWithT(t).Expect(scanner.Redact("x"+secret.Value)).To(HavePrefix("x"+review.MaskPrefix), secret.Kind)
	}
}

func FuzzMask(f *testing.F) {
	for _, secret := range planted.Secrets(1) {
		f.Add(secret.Line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		NewWithT(t).Expect(strings.Count(Mask(text), "\n")).To(Equal(strings.Count(text, "\n")))
	})
}
