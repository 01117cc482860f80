package evidence

import (
	"fmt"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

// misnamedRules are names that people give the rules by mistake.
var misnamedRules = []string{".assay.yml", ".Assay.yaml", ".assay.YAML", "assay.yaml"}

// parseRules takes the rules from the base. Broken ones give way to the
// defaults, which needs a person unless the change is the one that repairs them.
func (m *material) parseRules() {
	m.rulesSource = review.Source{Name: "rules", State: review.Available}
	parsed, err := m.rulesIn(m.base)
	if err == nil {
		m.rules = parsed
		if m.base[rules.FileName].Mode == 0 {
			m.rulesSource.State, m.rulesSource.Reason = review.Missing, m.whyNoRules()
		}
		return
	}
	m.rules, m.rulesSource.State = &rules.Rules{}, review.Missing
	if m.repairsRules() {
		m.rulesSource.State, m.rulesSource.Reason = review.Partial, "the base's rules are broken and this change repairs them, so the defaults apply"
		return
	}
	m.rulesSource.Fault = true
	m.rulesSource.Reason = fmt.Sprintf("the base's rules are broken, so the defaults apply until a change repairs them: %v", err)
}

func (m *material) rulesIn(tree git.Tree) (*rules.Rules, error) {
	entry, exists := tree[rules.FileName]
	if !exists {
		return &rules.Rules{}, nil
	}
	c, read := m.contents[entry.ID]
	if !entry.Regular() || !read || c.form != plainText {
		return nil, fmt.Errorf("%s must be a text file of at most %d KiB, and not a link", rules.FileName, rules.MaxBytes>>10)
	}
	return rules.Parse([]byte(c.text))
}

func (m *material) repairsRules() bool {
	for _, f := range m.files {
		if f.Base.Path == rules.FileName || f.Head.Path == rules.FileName {
			_, err := m.rulesIn(m.head)
			return err == nil
		}
	}
	return false
}

func (m *material) whyNoRules() string {
	for _, name := range misnamedRules {
		if m.base[name].Regular() {
			return fmt.Sprintf("%s is not read; if it holds the rules, rename it to %s", name, rules.FileName)
		}
	}
	return "the base has no " + rules.FileName + ", so the defaults apply"
}
