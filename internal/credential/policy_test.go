package credential

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAllowedHostsPass(t *testing.T) {
	g, policy := NewWithT(t), Policy{AllowedHosts: []string{"git.example.com", "*.Example.org"}}
	g.Expect(policy.CheckHosts("", "https://GIT.example.com:8443/a/b", "git@git.example.com:a/b.git", "ssh://git@x.example.org/a/b")).To(Succeed())
	for _, address := range []string{"https://git.example.com.evil.invalid/a/b", "https://evil.invalid/@git.example.com:x", "git@evil.invalid:git.example.com/b", "https://example.org/a/b"} {
		g.Expect(policy.CheckHosts(address)).To(MatchError(ContainSubstring("allowedHosts")), address)
	}
}
