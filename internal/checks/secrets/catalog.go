package secrets

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/logging"
	"github.com/pelletier/go-toml/v2"
	"github.com/rs/zerolog"
)

// Password is the Rule of any value that a text calls a password.
const Password = "generic-password"

//go:embed rules.toml
var ownRules string

// catalog is the built-in rules. It reads betterleaks' rule file itself, because the
// library's loader parses every expression at once, which takes ten times as long.
type catalog struct {
	Rules []*rule
	// Filter discards placeholders, whichever rule found them.
	Filter string
	// Without names rules of betterleaks that ours replace.
	Without []string
	// Advisory names rules whose values are public by design, or mostly made for tests.
	Advisory []string
	// OnlyKeys names rules whose values must look random.
	OnlyKeys []string

	keywords literals[[]int]
}

var builtIn = sync.OnceValue(loadCatalog)

func loadCatalog() *catalog {
	// The library's log lines quote what it finds.
	logging.Logger = zerolog.Nop()

	theirs, c := readCatalog(config.DefaultConfig), readCatalog(ownRules)
	c.Rules = append(slices.DeleteFunc(theirs.Rules, func(r *rule) bool {
		return r.SkipReport || slices.Contains(c.Without, r.ID)
	}), c.Rules...)
	// Of two rules that find the same value, the first names it.
	slices.SortStableFunc(c.Rules, func(a, b *rule) int { return a.vagueness() - b.vagueness() })
	for i, r := range c.Rules {
		r.onlyKeys = slices.Contains(c.OnlyKeys, r.ID)
		r.prepare(theirs.Filter, slices.Contains(c.Advisory, r.ID))
		for _, keyword := range r.Keywords {
			keyword = strings.ToLower(keyword)
			c.keywords.put(keyword, append(c.keywords.values[keyword], i))
		}
	}
	return c
}

func readCatalog(text string) *catalog {
	c := new(catalog)
	if err := toml.Unmarshal([]byte(text), c); err != nil {
		panic(fmt.Sprintf("the embedded secret rules are not TOML: %v", err))
	}
	return c
}

// candidates returns the rules whose keywords the lower-case text has.
func (c *catalog) candidates(lower string) []*rule {
	seen := make([]bool, len(c.Rules))
	for _, indexes := range c.keywords.in(lower) {
		for _, i := range indexes {
			seen[i] = true
		}
	}
	var rules []*rule
	for i, r := range c.Rules {
		if seen[i] {
			rules = append(rules, r)
		}
	}
	return rules
}

// builtInHits applies the built-in rules to a text, and to what it holds in up to depth encodings.
func builtInHits(path, text string, depth int) []hit {
	if len(text) < minLiteral {
		return nil
	}
	hits := privateKeys(text)
	lower := lowerASCII(text)
	for _, r := range builtIn().candidates(lower) {
		hits = append(hits, r.hits(path, text, lower)...)
	}
	if depth > 0 {
		hits = append(hits, encodedHits(text, depth)...)
	}
	return hits
}
