package permissions

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var workflow = reader{rule: "workflow", hints: []string{"jobs"}, read: readWorkflow}

const forkTrigger = "pull_request_target"

// IsWorkflow reports whether a forge runs the file as a workflow.
func IsWorkflow(name string) bool {
	return slices.Contains([]string{".github/workflows", ".gitea/workflows", ".forgejo/workflows"}, path.Dir(name)) &&
		slices.Contains([]string{".yml", ".yaml"}, path.Ext(name))
}

func readWorkflow(out *grants, root node) {
	if !IsWorkflow(out.file.Path) {
		return
	}
	whole := holder{id: out.file.Path, name: "The workflow"}
	events := root.all("on")
	for event := range root.get("on").fields() {
		events = append(events, event)
	}
	i := slices.IndexFunc(events, func(event node) bool { return event.scalar() == forkTrigger })
	if i >= 0 {
		readForkTrigger(out, whole, events[i], root)
	}
	// What a new job inherits is compared with what the workflow gave before.
	readToken(out, grant{holder: whole, effect: exists}, root.get("permissions"), i >= 0)
	for name, job := range root.get("jobs").fields() {
		like := grant{holder: holder{id: whole.id + " " + name.text(), name: "Job " + name.text()}, inherits: whole.id, line: name.line()}
		block := job.get("permissions")
		if !block.present() {
			block, like.holder.name = root.get("permissions"), whole.name
		}
		out.add(grant{holder: like.holder, effect: exists})
		readToken(out, like, block, i >= 0)
	}
}

func readForkTrigger(out *grants, whole holder, event, root node) {
	g := grant{holder: whole, parts: []string{forkTrigger}, line: event.line(), says: "now runs on `" + forkTrigger + "`"}
	for _, job := range root.get("jobs").fields() {
		for _, step := range job.all("steps") {
			checkout := strings.HasPrefix(step.get("uses").text(), "actions/checkout")
			if checkout || step.get("run").present() {
				g.danger = "anyone's pull request starts its commands, with the repository's secrets"
			}
			if ref := step.get("with", "ref"); checkout && (strings.Contains(ref.text(), "head") || strings.Contains(ref.text(), "merge")) {
				out.add(grant{
					holder: whole, parts: []string{"checkout"}, line: ref.line(),
					says: "now checks out a pull request's code on `" + forkTrigger + "`", danger: "anyone's code may run with the repository's secrets",
				})
			}
		}
	}
	out.add(g)
}

// readToken reads a permissions block into grants that are otherwise like the given one.
func readToken(out *grants, like grant, block node, forForks bool) {
	add := func(scope, level string, line int, says, danger string) {
		g := like
		// Only a block that names id-token, or write-all, grants it: the default token never has it.
		g.parts, g.line, g.says, g.danger = []string{"token " + scope, level}, line, says, danger
		if scope == "id-token" {
			g.parts[0] = scope
		}
		if g.effect == allows && (level == "read" || !block.present()) {
			g.effect = allowsLater // a new job has to read, and many leave the block out
		}
		out.add(g)
	}
	switch block.scalar() {
	case "write-all":
		const says, danger = "now has a token with `write-all`", "any step or action can change the repository"
		add("*", "*", block.line(), says, danger)
		add("id-token", "write", block.line(), says, danger)
	case "read-all":
		add("*", "read", block.line(), "now has a token with `read-all`", "")
	}
	if !block.present() {
		add("*", "*", like.line, "no longer limits its token with `permissions`", "it gets the repository's default, which may write everything")
	}
	for key, value := range block.fields() {
		scope, level := key.text(), value.text()
		says, danger := fmt.Sprintf("now has a token with `%s: %s`", scope, level), ""
		if forForks && slices.Contains([]string{"contents", "actions", "packages", "id-token"}, scope) {
			danger = "anyone's pull request starts this workflow"
		}
		if level == "write" {
			add(scope, "write", key.line(), says, danger)
		}
		if level != "none" && scope != "id-token" {
			add(scope, "read", key.line(), says, "")
		}
	}
}
