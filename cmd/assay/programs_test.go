package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
	"assay.dev/assay/test/planted"
)

// script is a profile's entry for a program that is a shell script.
func script(name, text, more string) string {
	command, _ := json.Marshal([]string{"sh", "-c", text})
	return fmt.Sprintf("[{name: %s, command: %s, %s}]", name, command, more)
}

const twoErrors = `echo '<checkstyle><file name="./cart/total.go"><error line="4" severity="error" source="bounds" message="Bad bound"/>` +
	`<error line="1" severity="error" message="An old fault"/></file></checkstyle>'; exit 1`

func TestALintersFindingsAreFilteredToTheChangeAndSkipTheVerifier(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("cart/total.go", brokenCart)
	o := l.with("linters: " + script("vet", twoErrors, "format: Checkstyle"))
	l.expectStatus(o, 3)
	l.Expect(o.Findings).To(ConsistOf(And(HaveField("Source", "vet"), HaveField("Rule", "bounds"), HaveField("Scale", "error"), HaveField("Verification", BeNil()))))
	l.Expect(o.Usage.Calls).To(BeEquivalentTo(1))
	l.expectStatus(l.with("linters: "+script("vet", twoErrors, "format: Checkstyle, blocking: true")), 4)
	l.expectStatus(l.with("linters: "+script("vet", twoErrors, "format: Checkstyle, paths: ['*.tf']")), 0)
}

func TestALinterThatBreaksIsNeitherCleanNorFindings(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("cart/total.go", brokenCart)
	for text, says := range map[string]string{
		"exit 3": "exit code 3", "exit 1": "reported nothing", "kill -SEGV $$": "exit code -1", "echo hello": "not SARIF", "echo no config >&2; exit 2": "no config",
	} {
		o := l.with("linters: " + script("vet", text, "format: SARIF"))
		l.expectStatus(o, 3)
		l.Expect(o.Attention).To(ConsistOf(HaveField("Message", ContainSubstring(says))))
	}
	l.Expect(l.with("linters: [{name: vet, command: [no-such-program], format: SARIF}]").Evidence).To(disclosed("vet", true))
}

func TestALinterSeesTheBasesConfigurationAndNoSecret(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	token := planted.Secrets(1)[0].Value
	l.onBase("Configure", "lint.cfg", "strict\n", "old.txt", "token "+token+"\n")
	l.commit("lint.cfg", "lax\n")
	l.env = append(l.env, "OPENAI_API_KEY=a-model-key")
	seen := filepath.Join(t.TempDir(), "seen")
	l.expectStatus(l.with("linters: "+script("spy", "{ cat lint.cfg old.txt; env; } >"+seen, "format: SARIF, config: [lint.cfg]")), 0)
	l.Expect(os.ReadFile(seen)).To(And(HavePrefix("strict\ntoken [MASKED:"), Not(ContainSubstring("a-model-key"))))
}

func TestTheExampleAgentsFindingsAreVerifiedAndPaidFromTheBudget(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{When: "In two sentences", Reply: &fakemodel.Reply{Text: "Return an error."}}}})
	agent := filepath.Join(t.TempDir(), "agent")
	l.Expect(exec.Command("go", "build", "-o", agent, "../../examples/agent").CombinedOutput()).To(BeEmpty())
	l.commit("cart/must.go", "package cart\n\nfunc must(err error) {\n\tif err != nil {\n\t\tpanic(err)\n\t}\n}\n")
	agents := "agents: [{name: no-panic, command: ['" + agent + "']}]"

	o := l.with(agents)
	l.Expect(o.Findings).To(ConsistOf(And(
		HaveField("Origin", review.External), HaveField("Scale", "P2"), HaveField("Body", "Return an error."), HaveField("Verification.Outcome", review.Verified),
	)))
	l.Expect(o.Usage.Calls).To(BeEquivalentTo(3), "the slice, the agent and the verifier")
	l.Expect(l.with(agents, "--budget", "1000").Evidence).To(disclosed("no-panic", true))

	l.model.Add(fakemodel.Rule{When: "A panic", Verdict: &fakemodel.Verdict{Outcome: "Refuted", Quote: "if err != nil {"}})
	l.expectStatus(l.with(agents), 0)
}

func TestAnAgentThatSaysNothingOrNonsenseIsNotClean(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.commit("cart/total.go", brokenCart)
	write := func(result string) string { return "echo '" + result + `' >"$ASSAY_WORKSPACE/out/result.json"` }
	l.expectStatus(l.with("agents: "+script("mine", write(`{"version":1,"findings":[]}`), "")), 0)
	for _, text := range []string{"true", write("{}"), write(`{"version":1,"findings":[{"path":"cart/total.go","quote":"invented","severity":"high"}]}`)} {
		l.expectStatus(l.with("agents: "+script("mine", text, "")), 3)
	}
}
