package fakemodel

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// prompt is what a model would make out in a request. It is read from the text
// alone, so the answer is the same with and without a response_format.
type prompt struct {
	task  Task
	text  string
	files []string
	diff  []diffLine
	// claim is the finding to verify.
	claim Finding
	// groups are the numbers of the parts, as the plan grouped them.
	groups [][]int
	// titled holds the IDs of the findings to merge, by title.
	titled map[string][]string
}

type diffLine struct {
	path   string
	number int
	text   string
}

var (
	opener      = regexp.MustCompile(`(?m)^<(change|claim|parts|findings|review)(-[0-9a-f]+)>$`)
	subject     = regexp.MustCompile(`^<(spec|alerts)-[0-9a-f]+>\n`)
	fileHeading = regexp.MustCompile(`^## ("(?:[^"\\]|\\.)*")`)
	gutter      = regexp.MustCompile(`^(\d*)[-+ ](.*)$`)
	partLine    = regexp.MustCompile(`^(\d+) "`)
)

func readPrompt(messages []message) prompt {
	p := prompt{task: Review, files: []string{}}
	var question string
	for _, m := range messages {
		p.text += m.text() + "\n"
		if m.Role == "user" && question == "" {
			question = m.text()
		}
	}
	at := opener.FindStringSubmatchIndex(question)
	if at == nil {
		return p
	}
	name := question[at[2]:at[3]]
	block, _, _ := strings.Cut(question[at[1]:], "</"+question[at[2]:at[5]]+">")
	switch name {
	case "claim":
		p.task = Verify
		_ = json.Unmarshal([]byte(block), &p.claim) // an unreadable claim matches no title
	case "parts":
		p.task = Group
		p.readParts(block)
	case "findings":
		p.task = Merge
		p.readFindings(block)
	case "review":
		p.task = Explain
	default:
		if m := subject.FindStringSubmatch(question); m != nil {
			p.task = Task(m[1])
		}
		p.readDiff(block)
	}
	return p
}

func (p *prompt) readFindings(block string) {
	p.titled = map[string][]string{}
	for line := range strings.Lines(block) {
		var f struct{ ID, Title string }
		if json.Unmarshal([]byte(line), &f) == nil {
			p.titled[f.Title] = append(p.titled[f.Title], f.ID)
		}
	}
}

func (p *prompt) readDiff(block string) {
	var path string
	for line := range strings.SplitSeq(block, "\n") {
		if m := fileHeading.FindStringSubmatch(line); m != nil && json.Unmarshal([]byte(m[1]), &path) == nil {
			p.files = append(p.files, path)
		} else if m := gutter.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[1])
			p.diff = append(p.diff, diffLine{path, number, m[2]})
		}
	}
}

func (p *prompt) readParts(block string) {
	for line := range strings.SplitSeq(block, "\n") {
		if strings.HasPrefix(line, "## ") {
			p.groups = append(p.groups, nil)
		} else if m := partLine.FindStringSubmatch(line); m != nil && len(p.groups) > 0 {
			number, _ := strconv.Atoi(m[1])
			p.groups[len(p.groups)-1] = append(p.groups[len(p.groups)-1], number)
		}
	}
}

func (p *prompt) matches(rule *Rule) bool {
	switch {
	case rule.Task != "" && rule.Task != p.task:
		return false
	case rule.Report != nil:
		return p.task == cmp.Or(rule.Task, Review) && len(p.report(rule)) > 0
	case rule.Verdict != nil:
		return p.task == Verify && strings.Contains(p.claim.Title, rule.When)
	}
	return strings.Contains(p.text, rule.When)
}

// report gives the rule's finding at the first matching line of each file.
func (p *prompt) report(rule *Rule) []Finding {
	var findings []Finding
	for _, line := range p.diff {
		if !strings.Contains(line.text, rule.When) || strings.TrimSpace(line.text) == "" {
			continue
		}
		f := *rule.Report
		f.Path, f.Line, f.Quote = cmp.Or(f.Path, line.path), cmp.Or(f.Line, line.number), cmp.Or(f.Quote, line.text)
		f.Severity, f.Category = cmp.Or(f.Severity, "Warning"), cmp.Or(f.Category, "Correctness")
		f.Body, f.Trigger = cmp.Or(f.Body, "The script says so."), cmp.Or(f.Trigger, "None")
		if !slices.ContainsFunc(findings, func(other Finding) bool { return other.Path == f.Path }) {
			findings = append(findings, f)
		}
	}
	return findings
}

func (p *prompt) answer(rules []Rule) (Reply, *Error) {
	findings := []Finding{}
	verdict, fields := Verdict{Outcome: "Verified"}, map[string]any{}
	for i := range rules {
		switch rule := &rules[i]; {
		case rule.Error != nil:
			return Reply{}, rule.Error
		case rule.Reply != nil:
			return *rule.Reply, nil
		case rule.Verdict != nil:
			verdict = *rule.Verdict
		case rule.Fields != nil:
			maps.Copy(fields, rule.Fields)
		case rule.Report != nil:
			findings = append(findings, p.report(rule)...)
		}
	}
	verdict.Path, verdict.Reason = cmp.Or(verdict.Path, p.claim.Path), cmp.Or(verdict.Reason, "The script says so.")
	var answer any
	switch p.task {
	case Verify:
		answer = verdict
	case Group:
		answer = map[string]any{"groups": p.groups}
	case Explain:
		answer = map[string]any{"explanation": "A scripted explanation."}
	case Merge:
		answer = with(fields, map[string]any{"walkthrough": "A scripted walkthrough.", "duplicates": append([][]string{}, slices.Collect(maps.Values(p.titled))...)})
	default:
		answer = with(fields, map[string]any{
			"summary": "A scripted review.", "files": p.files, "findings": findings,
			"blast_radius": "None.", "tests": "Not judged.", "guard_symmetry": "No guards.",
		})
	}
	text, _ := json.Marshal(answer) // plain data always encodes
	return Reply{Text: string(text)}, nil
}

func with(scripted, usual map[string]any) map[string]any {
	maps.Copy(usual, scripted)
	return usual
}
