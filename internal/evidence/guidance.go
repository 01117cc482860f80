package evidence

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay.dev/assay/internal/git"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/rules"
)

var (
	// conventionNames, in lower case, govern the directory that holds them.
	conventionNames = set(`agents.md claude.md gemini.md review.md conventions.md style.md styleguide.md contributing.md contributing.rst .cursorrules`)
	// rootConventions govern the whole repository from elsewhere.
	rootConventions = set(`.github/copilot-instructions.md .github/contributing.md docs/contributing.md .claude/claude.md .gemini/styleguide.md`)
)

// scopeOf returns the directory that a convention file governs, or is empty for any other file.
func scopeOf(name string) string {
	switch lower := strings.ToLower(name); {
	case rootConventions[lower]:
		return "."
	case conventionNames[path.Base(lower)]:
		return path.Dir(name)
	}
	return ""
}

func governs(scope, name string) bool { return scope == "." || strings.HasPrefix(name, scope+"/") }

// conventionFiles lists the base's convention files that govern any changed file, outermost first.
func conventionFiles(base git.Tree, deltas []git.Delta) []git.Entry {
	var entries []git.Entry
	for name, entry := range base {
		scope := scopeOf(name)
		if scope != "" && entry.Regular() && slices.ContainsFunc(deltas, func(d git.Delta) bool { return governs(scope, d.Path()) }) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b git.Entry) int {
		return cmp.Or(cmp.Compare(len(scopeOf(a.Path)), len(scopeOf(b.Path))), cmp.Compare(a.Path, b.Path))
	})
	return entries
}

// Bounds on convention text, in bytes. Every model call repeats it, and a model
// follows a few rules better than many.
const (
	conventionBytes    = 3000
	minConventionShare = 500
)

// guidance gives each document the names of the conventions and instructions for it, and returns their texts.
func (m *material) guidance(documents []*review.Document) (map[string]string, review.Source) {
	texts := map[string]string{}
	// A copy, as CLAUDE.md often is of AGENTS.md, is shown once.
	seen := map[[2]string]bool{}
	for _, entry := range m.conventions {
		scope, text := scopeOf(entry.Path), m.contents[entry.ID].text
		if text == "" || seen[[2]string{scope, entry.ID}] || m.rules.Excluded(entry.Path) {
			continue
		}
		seen[[2]string{scope, entry.ID}] = true
		for _, document := range documents {
			if governs(scope, document.Path) {
				document.Guidance = append(document.Guidance, entry.Path)
				texts[entry.Path] = text
			}
		}
	}
	for name, text := range texts {
		texts[name] = tidy(hiddenText.ReplaceAllString(m.scanner.Redact(text), ""))
	}
	source := fitConventions(texts)
	for _, document := range documents {
		document.Guidance = slices.DeleteFunc(document.Guidance, func(name string) bool { return texts[name] == "" })
		for _, instruction := range m.rules.InstructionsFor(document.Path) {
			// Named by its text, so that files that share an instruction share its place in a prompt.
			instruction = m.scanner.Redact(instruction)
			name := rules.FileName + "#" + review.Digest(instruction)[:8]
			document.Guidance, texts[name] = append(document.Guidance, name), instruction
		}
	}
	maps.DeleteFunc(texts, func(_, text string) bool { return text == "" })
	return texts, source
}

// fitConventions shares the room out, shortest first, so that what one file leaves goes to the others.
func fitConventions(texts map[string]string) review.Source {
	if len(texts) == 0 {
		return review.Source{Name: "conventions", State: review.Missing, Reason: "the base has no AGENTS.md, CONTRIBUTING.md or the like for these files"}
	}
	names := slices.SortedFunc(maps.Keys(texts), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(texts[a]), len(texts[b])), cmp.Compare(a, b))
	})
	var shortened []string
	room := conventionBytes
	for i, name := range names {
		if share := max(room/(len(names)-i), minConventionShare); len(texts[name]) > share {
			forPeople := strings.HasPrefix(strings.ToLower(path.Base(name)), "contributing")
			texts[name], shortened = abridge(texts[name], share, forPeople), append(shortened, name)
		}
		room -= len(texts[name])
	}
	if len(shortened) == 0 {
		return review.Source{Name: "conventions", State: review.Available}
	}
	return review.Source{Name: "conventions", State: review.Partial, Reason: "shortened to what bears most on code: " + strings.Join(shortened, ", ")}
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^[ \t]*```.*?^[ \t]*```[^\n]*\n?")
	aboutCode   = regexp.MustCompile(`(?i)style|convention|review|rule|standard|practice|naming|error|secur|pattern|principle|coding|pitfall`)
	instructive = regexp.MustCompile(`(?i)\b(must|never|always|do not|don't|avoid|prefer|should)\b`)
)

// abridge keeps, in their order, the lines under headings about code, then
// other lines that instruct, then the rest. Of a guide for people, most of
// which is about process, only the first kind is kept.
func abridge(text string, limit int, forPeople bool) string {
	lines := strings.Split(codeBlock.ReplaceAllString(text, ""), "\n")
	var ranks [3][]int
	onTopic := false
	for i, line := range lines {
		if strings.HasPrefix(line, "#") || i+1 < len(lines) && isUnderline(lines[i+1]) {
			onTopic = aboutCode.MatchString(line)
		}
		switch {
		case onTopic:
			ranks[0] = append(ranks[0], i)
		case forPeople:
		case instructive.MatchString(line):
			ranks[1] = append(ranks[1], i)
		default:
			ranks[2] = append(ranks[2], i)
		}
	}
	var kept []int
	for _, i := range slices.Concat(ranks[:]...) {
		if limit <= 1 {
			break
		}
		lines[i] = review.Clip(lines[i], limit-1)
		kept, limit = append(kept, i), limit-len(lines[i])-1
	}
	slices.Sort(kept)
	var abridged strings.Builder
	for _, i := range kept {
		abridged.WriteString(lines[i] + "\n")
	}
	return strings.TrimSpace(abridged.String())
}

func isUnderline(line string) bool { return len(line) >= len("===") && strings.Trim(line, "=-~") == "" }
