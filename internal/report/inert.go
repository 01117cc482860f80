package report

import (
	"regexp"
	"strings"
)

// This file writes others' text as Markdown that does nothing but read.

var (
	// Forges find mentions, references and links in rendered text, where escapes
	// are gone. Only code is exempt, so that is what such a word becomes.
	candidate = regexp.MustCompile(`\[\[+|[^\s()\[\]<>"',;*]*[^\s()\[\]<>"',;*.:!?]|[^\s()\[\]<>"',;*]+`)
	live      = regexp.MustCompile(`(?i)@|:/|www\.|\[\[|(?:[#!]|gh-)\d`)
	// opensBlock matches what a line's start gives a meaning: a quick action, a
	// list, a rule, a table or a heading's underline.
	opensBlock = regexp.MustCompile(`^(\d*)([/+=:.)-])`)

	quickAction = regexp.MustCompile(`(?im)^/[a-z_]`)

	escaper = strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "#", `\#`, "|", `\|`, "~", `\~`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;",
	)
)

// InertProse keeps a text's paragraphs, lists and code, and nothing else of its markup.
func InertProse(prose string) string {
	var out strings.Builder
	listed := false
	for _, b := range parseProse(prose) {
		if b.spaced || listed && b.marker == "" {
			out.WriteByte('\n')
		}
		switch listed = b.marker != ""; {
		case b.code != nil:
			// Some bots read commands even in code. Markdown takes a fence's indentation
			// off its lines, so this one is never seen.
			out.WriteString(codeBlock(" ", highlighted(b.language), b.code))
		case listed:
			out.WriteString(b.marker + " " + InertLine(b.text))
		default:
			out.WriteString(InertLine(b.text))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// highlighted drops the languages that a forge draws or applies instead of showing.
func highlighted(language string) string {
	switch strings.ToLower(language) {
	case "suggestion", "mermaid", "plantuml", "kroki", "math", "geojson", "topojson", "stl", "glql":
		return ""
	}
	return language
}

// InertLine writes a text on one line, keeping only its inline code.
func InertLine(text string) string {
	var out strings.Builder
	afterCode := false
	for _, s := range defuse(parseSpans(oneLine(text))) {
		switch {
		case s.text == "":
			continue
		case !s.code:
			out.WriteString(escaper.Replace(s.text))
		case afterCode:
			// Touching backticks would read as one run.
			out.WriteString(" " + codeSpan(s.text))
		default:
			out.WriteString(codeSpan(s.text))
		}
		afterCode = s.code
	}
	return opensBlock.ReplaceAllString(strings.TrimSpace(out.String()), `$1\$2`)
}

// defuse turns each word that a forge would act on into code.
func defuse(spans []span) []span {
	var defused []span
	for _, s := range spans {
		done := 0
		for _, at := range candidate.FindAllStringIndex(s.text, -1) {
			if word := s.text[at[0]:at[1]]; !s.code && live.MatchString(word) {
				defused, done = append(defused, span{text: s.text[done:at[0]]}, span{text: word, code: true}), at[1]
			}
		}
		defused = append(defused, span{text: s.text[done:], code: s.code})
	}
	return defused
}

func codeSpan(code string) string {
	fence := fenceFor(code, 1)
	if len(fence) > 1 {
		code = " " + code + " "
	}
	return fence + code + fence
}

func codeBlock(indent, language string, lines []string) string {
	code := strings.Join(lines, "\n"+indent)
	fence := indent + fenceFor(code, 3)
	return fence + language + "\n" + indent + code + "\n" + fence
}

// exactBlock shows code byte for byte. GitLab can lose track of a long fence and
// run a line as a command, so such code is indented along with its fence.
func exactBlock(language, code string) string {
	if quickAction.MatchString(code) {
		return codeBlock(" ", language, strings.Split(code, "\n"))
	}
	return codeBlock("", language, []string{code})
}

// fenceFor returns a run of backticks longer than any in the code.
func fenceFor(code string, length int) string {
	for _, inside := range backticks.FindAllString(code, -1) {
		length = max(length, len(inside)+1)
	}
	return strings.Repeat("`", length)
}
