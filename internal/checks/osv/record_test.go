package osv

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func recordOf(t *testing.T, text string) *Record {
	t.Helper()
	record := new(Record)
	NewWithT(t).Expect(json.Unmarshal([]byte(text), record)).To(Succeed())
	return record
}

func ranged(t *testing.T, ecosystem, events string) *Record {
	t.Helper()
	return recordOf(t, fmt.Sprintf(`{"affected": [{"package": {"ecosystem": %q, "name": "a"}, "ranges": [
		{"type": "GIT", "events": [{"introduced": "0"}]}, {"type": "ECOSYSTEM", "events": [%s]}]}]}`, ecosystem, events))
}

func TestVersionsCompareByTheirEcosystem(t *testing.T) {
	const from = `{"introduced": "0"}, `
	for _, c := range []struct{ ecosystem, events, inside, outside, fixed string }{
		{NPM, from + `{"fixed": "1.10.0"}`, "1.10.0-rc.1", "1.10.0", "1.10.0"},
		{NPM, from + `{"last_affected": "1.2.0"}`, "1.2.0", "1.2.1", ""},
		{NPM, from + `{"limit": "2.0.0"}`, "1.9.0", "2.0.0", ""},
		{Cargo, `{"fixed": "2.1.0"}, {"introduced": "2.0.0"}, ` + from + `{"fixed": "1.1.0"}`, "2.0.0", "1.5.0", "2.1.0"},
		{Go, from + `{"fixed": "0.0.0-20240202000000-abcdefabcdef"}`, "0.0.0-20230101000000-fedcbafedcba", "2.0.0+incompatible", "0.0.0-20240202000000-abcdefabcdef"},
		{PyPI, from + `{"fixed": "2.0"}`, "2.0rc1", "2.0.post1", "2.0"},
		{RubyGems, from + `{"fixed": "7.0.4.1"}`, "7.0.4", "7.0.10", "7.0.4.1"},
		{Maven, from + `{"fixed": "2.15.0"}`, "2.15.0-beta9", "2.15.0.Final", "2.15.0"},
		{NuGet, from + `{"fixed": "4.3.0.1"}`, "4.3.0", "4.3.1", "4.3.0.1"},
		{Packagist, from + `{"fixed": "2.4.3-p2"}`, "2.4.3", "2.4.3-p10", "2.4.3-p2"},
	} {
		g, record := NewWithT(t), ranged(t, c.ecosystem, c.events)
		g.Expect(record.affects(Package{c.ecosystem, "a", c.inside})).To(BeTrue(), "%+v", c)
		g.Expect(record.affects(Package{c.ecosystem, "a", c.outside})).To(BeFalse(), "%+v", c)
		g.Expect(record.affects(Package{c.ecosystem, "b", c.inside})).To(BeFalse(), "%+v", c)
		g.Expect(record.Fixed(Package{c.ecosystem, "a", c.inside})).To(Equal(c.fixed))
	}
}

func TestAListedVersionAppliesUnderAnySpellingOfTheName(t *testing.T) {
	record := recordOf(t, `{"affected": [{"package": {"ecosystem": "PyPI", "name": "A_b"}, "versions": ["1.0"]}]}`)
	NewWithT(t).Expect(record.affects(NewPackage(PyPI, "a.B", "1.0"))).To(BeTrue())
}

func TestAnUnreadableRangeIsNotTakenForSafe(t *testing.T) {
	record := ranged(t, NPM, `{"introduced": "what?"}`)
	NewWithT(t).Expect(record.affects(Package{NPM, "a", "1.0.0"})).Error().To(MatchError(ContainSubstring("cannot tell")))
}

func TestRatings(t *testing.T) {
	for text, want := range map[string]Rating{
		`{}`: Unrated,
		`{"database_specific": {"severity": "Medium"}}`:                                                Moderate,
		`{"severity": [{"score": "CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]}`:                    Critical,
		`{"severity": [{"score": "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N"}]}`: High,
	} {
		NewWithT(t).Expect(recordOf(t, text).Rating(Package{})).To(Equal(want), text)
	}
}
