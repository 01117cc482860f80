package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/test/fakemodel"
)

func (l *laptop) say(args ...string) string {
	l.t.Helper()
	o := l.run(args...)
	l.expectStatus(o, 0)
	return o.stdout
}

var withFix = fakemodel.Rule{When: offByOne.When, Report: &fakemodel.Finding{Title: "Off by one \x1b[2J", Replacement: new("\tfor i := 0; i < len(items); i++ {")}}

func TestALocalReviewIsReadAndFixed(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{withFix}})
	l.commit("cart/total.go", brokenCart)
	id := l.review().Findings[0].ID[:5]
	l.Expect(l.say("list")).To(MatchRegexp(`local-\w+ .* main..working tree +AwaitingApproval +NeedsHuman +1`))
	for _, args := range [][]string{{"show", "last"}, {"findings", "last"}, {"findings", "last", "-o", "json"}, {"explain", "last", id}, {"show", "last", "-o", "html"}, {"__complete", "fix", "last", ""}} {
		l.Expect(l.say(args...)).To(And(ContainSubstring("Off by one"), Not(ContainSubstring("\x1b"))), "%v", args)
	}
	l.Expect(l.say("show", "last")).To(MatchRegexp(`└─ review-1 +Succeeded +1 +\S+s +2`))
	l.Expect(l.say("explain", "last", id, "why?")).To(HaveSuffix("A scripted explanation.\n"))

	l.say("fix", "last", id)
	l.Expect(os.ReadFile(filepath.Join(l.repo.Dir, "cart/total.go"))).To(BeEquivalentTo(soundCart))
	l.Expect(l.run("fix", "last", "--all").stderr).To(ContainSubstring("has moved"))
	l.Expect(l.say("findings", strings.TrimSpace(l.say("rerun", "last")), "--all")).To(ContainSubstring("Fixed"))
}

func TestLocalTriageAndApprovalCountInTheNextReview(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne}})
	l.commit("cart/total.go", brokenCart)
	id := l.review().Findings[0].ID
	l.expectStatus(l.run("dismiss", "last", id), 2)
	l.expectStatus(l.run("dismiss", "last", "zzz", "-m", "no"), 1)
	l.say("dismiss", "last", id, "-m", "There is a spare item.")
	l.expectStatus(l.review(), 0)
	l.say("reopen", "last", id)
	l.expectStatus(l.review(), 3)

	l.say("approve", "last")
	l.expectStatus(l.run("approve", "last"), 1)
	l.expectStatus(l.review(), 0)
	l.commit("cart/total.go", brokenCart+"\nvar more = 1\n")
	l.expectStatus(l.review(), 3)
}

func TestAsAPluginItNamesKubectl(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	for name, want := range map[string]string{"kubectl-assay": "kubectl assay [command]", "kubectl_complete-assay": "approve\t"} {
		command := l.command("")
		if command.Args[0] = name; name == "kubectl-assay" {
			command.Args[1] = "--help"
		}
		l.Expect(command.Output()).To(ContainSubstring(want))
	}
}
