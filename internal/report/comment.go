package report

import (
	"path"
	"regexp"
	"strings"

	"assay.dev/assay/internal/review"
)

// Comment writes a finding for a thread on its own lines. It names no line, so a
// push that moves the code leaves it as it is. suggestionTag is the language of a
// fence that the forge applies with one click, or empty.
func Comment(f *review.Judged, shortID, suggestionTag string) string {
	if f.State != review.StateOpen {
		return closedLine(f) + "\n\n" + Fold("What was found", InertProse(f.Body))
	}
	var m markdown
	m.add("**" + string(f.Severity) + ":** " + InertLine(f.Title))
	m.add(explanation(f, suggestionTag)...)
	m.add(footer(f, shortID))
	return m.String()
}

// Fold hides Markdown behind a label, which must be Assay's own words.
func Fold(label, body string) string {
	return "<details>\n<summary>" + label + "</summary>\n\n" + strings.TrimRight(body, "\n") + "\n\n</details>"
}

func small(parts ...string) string { return "<sub>" + strings.Join(parts, separator) + "</sub>" }

// footer says how to dismiss a finding, if it has a name in commands.
func footer(f *review.Judged, shortID string) string {
	if shortID == "" {
		return small(facts(f))
	}
	return small(facts(f), "`/assay dismiss "+shortID+" <reason>`")
}

// explanation is all that is said of a finding below its title.
func explanation(f *review.Judged, suggestionTag string) []string {
	blocks := []string{InertProse(f.Body)}
	blocks = append(blocks, markdownAsides(f)...)
	if v := f.Verification; v != nil && v.Reason != "" {
		outcome, reason := verification(v)
		blocks = append(blocks, "> **"+outcome+"** "+InertLine(reason))
	}
	switch code := f.Replacement; {
	case code == nil:
	case suggestionTag == "" || !pastable(*code):
		blocks = append(blocks, markdownReplacement(*code, languageOf(f.Path))...)
	case *code == "": // a blank line in the fence would stay in the file
		blocks = append(blocks, "```"+suggestionTag+"\n```")
	default:
		blocks = append(blocks, exactBlock(suggestionTag, *code))
	}
	return blocks
}

func facts(f *review.Judged) string {
	all := labels(f)
	if v := f.Verification; v != nil && v.Reason == "" {
		outcome, _ := verification(v)
		all = append(all, strings.ToLower(strings.TrimSuffix(outcome, ".")))
	}

	return InertLine(strings.Join(all, separator))
}

func closedLine(f *review.Judged) string {
	line := "**" + string(f.State) + ":** " + InertLine(f.Title)
	if t := f.Triage; t.By != "" {
		line += separator + InertLine(strings.TrimSuffix(Person(t.By)+": "+t.Reason, ": "))
	}
	return line
}

var extension = regexp.MustCompile(`^\.[A-Za-z0-9]{1,10}$`)

// languageOf lets a forge colour a file's code: they all know extensions as languages.
func languageOf(file string) string {
	if ext := path.Ext(file); extension.MatchString(ext) {
		return highlighted(ext[1:])
	}
	return ""
}
