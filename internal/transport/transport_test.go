package transport_test

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/transport"
)

func post(t *testing.T, caBundle, proxy, url string) (status int, body string, err error) {
	roundTripper, err := transport.New(caBundle, proxy)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	response, err := transport.Client(roundTripper).Post(url, "text/plain", strings.NewReader("a"))
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func TestABundleIsTrustedHoweverItWasSaved(t *testing.T) {
	g, server := NewWithT(t), httptest.NewTLSServer(says("hello"))
	defer server.Close()
	_, _, err := post(t, "", "", server.URL)
	g.Expect(transport.Advice(err)).To(ContainSubstring("CA bundle"))

	bundle := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	for _, saved := range []string{bundle, "\ufeff" + strings.ReplaceAll(bundle, "\n", "\r\n"), "# ours\n\n" + strings.TrimSpace(bundle)} {
		_, body, err := post(t, saved, "", server.URL)
		g.Expect(body, err).To(Equal("hello"))
	}
}

func TestTheProxyCarriesTheRequest(t *testing.T) {
	origin, proxy := httptest.NewServer(says("origin")), httptest.NewServer(says("proxy"))
	defer origin.Close()
	defer proxy.Close()
	for _, address := range []string{proxy.URL, strings.TrimPrefix(proxy.URL, "http://") + "\n"} {
		_, body, err := post(t, "", address, origin.URL)
		NewWithT(t).Expect(body, err).To(Equal("proxy"))
	}
}

func TestBadSettingsAreNamedWithoutTheirPassword(t *testing.T) {
	g := NewWithT(t)
	g.Expect(transport.New("junk", "")).Error().To(MatchError(ContainSubstring("no certificate")))
	for _, proxy := range []string{"ftp://me:hunter2@proxy", "http://me:hunter2@", "http://me:hunter2@proxy:port"} {
		g.Expect(transport.New("", proxy)).Error().To(MatchError(And(ContainSubstring("proxy"), Not(ContainSubstring("hunter2")))))
	}
}

func TestARedirectIsFollowedOnlyWithinTheOrigin(t *testing.T) {
	elsewhere := httptest.NewServer(says("elsewhere"))
	defer elsewhere.Close()
	mux := http.NewServeMux()
	mux.Handle("/new", says("here"))
	mux.Handle("/moved", http.RedirectHandler("/new", http.StatusTemporaryRedirect))
	mux.Handle("/as-get", http.RedirectHandler("/new", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusTemporaryRedirect))
	mux.Handle("/away", http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	server := httptest.NewServer(mux)
	defer server.Close()
	for path, want := range map[string]int{"/moved": 200, "/as-get": 302, "/loop": 307, "/away": 307} {
		status, _, err := post(t, "", "", server.URL+path)
		NewWithT(t).Expect(status, err).To(Equal(want), path)
	}
}
