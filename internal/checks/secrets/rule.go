package secrets

import (
	"context"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	leaksregexp "github.com/betterleaks/betterleaks/regexp"
	"github.com/betterleaks/betterleaks/report"
	"github.com/betterleaks/betterleaks/sources"
)

const (
	// narrowEnd is how most rules of betterleaks end. It misses a token in a URL, in XML
	// or in a sentence, so rules whose tokens have a shape get wideEnd.
	narrowEnd = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	wideEnd   = `(?:[\s;,:&<>()\[\]{}@#*|'"\x60\\]|\.\B|[^\x00-\x7f]|$)`
	// slowTest loads a tokenizer, which takes longer than all the rest of a small review.
	// mayBeKey stands in for it.
	slowTest = `|| filter.failsTokenEfficiency(finding["secret"])`
	// fewLines is as long as one command gets.
	fewLines = `.{0,1000}?(?:[\r\n]{1,2}.{0,200}?){0,5}`
	// The filters read this much of a match's line.
	filterBefore, filterAfter = 150, 50
)

// nearCurl keeps the rules about curl's arguments from reading on to the end of a minified file.
var nearCurl = strings.NewReplacer(`(?:.*?|.*?(?:[\r\n]{1,2}.*?){1,5})`, fewLines, `(?:.*|.*(?:[\r\n]{1,2}.*){1,5})`, fewLines)

// rule is one entry of a rule file. The rules that it is meant to be found together
// with are not read: half of a credential is still worth masking.
type rule struct {
	ID, Regex, Path, Filter, Confidence string
	Keywords                            []string
	SecretGroup                         int
	SkipReport                          bool

	// onlyKeys is true if most of the rule's matches are names.
	onlyKeys bool
	compiled func() *compiledRule
}

type compiledRule struct {
	*search
	path *regexp.Regexp
	// shaped is true if the value itself says who issued it.
	shaped bool
	// judge applies the rule's filters. It has no validation, so it reaches no network.
	judge func() *detect.Detector
}

func (r *rule) vagueness() int {
	if strings.HasPrefix(r.ID, "generic-") {
		return 1
	}
	return 0
}

func (r *rule) prepare(placeholders string, advisory bool) {
	r.compiled = sync.OnceValue(func() *compiledRule {
		pattern := nearCurl.Replace(r.Regex)
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			panic("the built-in secret rule " + r.ID + " is broken: " + err.Error())
		}
		marked := fixedBytes(secretGroup(tree, r.SecretGroup)) >= minLiteral
		if marked {
			pattern = strings.ReplaceAll(pattern, narrowEnd, wideEnd)
		}
		c := &compiledRule{
			search: newSearch(pattern, tree),
			shaped: marked && !advisory && r.Confidence == "high",
			judge:  sync.OnceValue(func() *detect.Detector { return r.detector(pattern, placeholders) }),
		}
		if r.Path != "" {
			c.path = regexp.MustCompile(r.Path)
		}
		return c
	})
}

func (r *rule) detector(pattern, placeholders string) *detect.Detector {
	filter := strings.Replace(r.Filter, slowTest, "", 1)
	detector := detect.NewDetectorContext(context.Background(), &config.Config{
		Rules: map[string]config.Rule{r.ID: {
			RuleID: r.ID, Regex: leaksregexp.MustCompile(pattern), SecretGroup: r.SecretGroup, Filter: filter,
		}},
		NoKeywordRules: []string{r.ID},
		Filter:         placeholders,
	}, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true
	return detector
}

func (r *rule) hits(path, text, lower string) []hit {
	c := r.compiled()
	if c.path != nil && !c.path.MatchString(path) {
		return nil
	}
	var hits []hit
	for _, groups := range c.all(text, lower) {
		secret := secretIn(groups, r.SecretGroup)
		value := secret.in(text)
		if r.onlyKeys && !mayBeKey(value) || !c.accepts(path, text, span{groups[0], groups[1]}, value) {
			continue
		}
		provider := c.shaped && issued(value) && !insideBlob(text, secret)
		hits = append(hits, hit{rule: r.ID, provider: provider, parts: lineParts(text, secret)})
	}
	return hits
}

// accepts asks the library's filters about one match.
func (c *compiledRule) accepts(path, text string, match span, value string) bool {
	fragment := sources.Fragment{Raw: match.in(text), StartLine: 1}
	// Whoever writes a change chooses its paths and comments, so they must not excuse a token.
	if !c.shaped {
		match.end = match.start + len(strings.TrimRight(fragment.Raw, "\n"))
		fragment.Raw = lineAround(text, match, filterBefore, filterAfter).in(text)
		fragment.SetAttr(sources.AttrPath, path)
	}
	findings := c.judge().Detect(fragment) //nolint:staticcheck // its successor, Run, is not safe for concurrent use
	return slices.ContainsFunc(findings, func(f report.Finding) bool {
		return strings.Contains(f.Secret, value) || strings.Contains(value, f.Secret)
	})
}

// secretGroup returns the part of an expression that matches the secret.
func secretGroup(re *syntax.Regexp, number int) *syntax.Regexp {
	for queue := []*syntax.Regexp{re}; len(queue) > 0; queue = append(queue[1:], queue[0].Sub...) {
		if queue[0].Op == syntax.OpCapture && queue[0].Cap == max(number, 1) {
			return queue[0]
		}
	}
	return re
}

// fixedBytes counts the literal characters, other than the dashes of a UUID, that every match has.
func fixedBytes(re *syntax.Regexp) int {
	counts := make([]int, len(re.Sub))
	sum := 0
	for i, sub := range re.Sub {
		counts[i] = fixedBytes(sub)
		sum += counts[i]
	}
	switch re.Op {
	case syntax.OpLiteral:
		if string(re.Rune) == "-" {
			return 0
		}
		return len(re.Rune)
	case syntax.OpCharClass:
		// The parser turns (?:sk|rk) into a class and a literal.
		if _, few := classOpenings(re.Rune); few {
			return 1
		}
		return 0
	case syntax.OpAlternate:
		return slices.Min(counts)
	case syntax.OpConcat, syntax.OpCapture:
		return sum
	default:
		return 0
	}
}
