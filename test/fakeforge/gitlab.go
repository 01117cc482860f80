package fakeforge

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay.dev/assay/test/gittest"
)

// GitLab serves the project acme/web/tools/shop under the path prefix /gitlab.
func GitLab(repository *gittest.Repository) *Forge {
	const project, request = " /gitlab/api/v4/projects/acme%2Fweb%2Ftools%2Fshop", "/merge_requests/1"
	f := newForge(repository)
	identify := func(r *http.Request) string { return known(r.Header.Get("Private-Token")) }
	for pattern, serve := range map[string]func(*call) (int, any){
		"GET " + request: (*call).gitLabRequest, "GET " + request + "/versions": (*call).gitLabVersions, "GET " + request + "/diffs": (*call).gitLabDiffs,
		"GET " + request + "/approvals": (*call).gitLabApprovals, "GET /members/all/{id}": (*call).gitLabMember,
		"GET " + request + "/discussions": (*call).gitLabDiscussions, "POST " + request + "/discussions": (*call).gitLabNote,
		"POST " + request + "/notes": (*call).gitLabNote, "POST " + request + "/discussions/{thread}/notes": (*call).gitLabNote,
		"PUT " + request + "/notes/{id}": (*call).gitLabNote, "PUT " + request + "/discussions/{thread}": (*call).gitLabResolve,
		"GET /repository/commits/{sha}/statuses": (*call).gitLabStatuses, "POST /statuses/{sha}": (*call).gitLabSetStatus,
	} {
		f.route(strings.Replace(pattern, " ", project, 1), identify, serve)
	}
	f.route("GET /gitlab/api/v4/user", identify, func(c *call) (int, any) { return http.StatusOK, gitLabUser(c.user) })
	return f
}

func gitLabUser(name string) object {
	return object{"username": name, "id": slices.Index(accounts, name)}
}

func bad(message string) (int, any) { return http.StatusBadRequest, object{"message": message} }

func (c *call) gitLabRequest() (int, any) {
	return http.StatusOK, object{
		"id": 9, "iid": 1, "state": "opened", "author": gitLabUser(Author), "target_branch": "main", "sha": c.commit("feature"),
		"changes_count":     strconv.Itoa(len(c.changed())),
		"source_project_id": 1, "target_project_id": 1, "web_url": "http://" + c.r.Host + "/gitlab/acme/web/tools/shop/-/merge_requests/1",
	}
}

func (c *call) gitLabVersions() (int, any) {
	head, base := c.commit("feature"), c.commit("main")
	return http.StatusOK, []object{{"head_commit_sha": head, "base_commit_sha": base, "start_commit_sha": base, "created_at": c.pushes[head]}}
}

func (c *call) gitLabDiffs() (int, any) {
	var files []object
	for _, path := range c.changed() {
		files = append(files, object{"old_path": path, "new_path": path})
	}
	return http.StatusOK, c.page(files)
}

// gitLabApprovals names no commit: an approval outlives a push.
func (c *call) gitLabApprovals() (int, any) {
	var by []object
	for _, a := range c.approvals {
		by = append(by, object{"user": gitLabUser(a.user)})
	}
	return http.StatusOK, object{"approved_by": by}
}

func (c *call) gitLabMember() (int, any) {
	if accounts[c.number("id")] == Outsider {
		return http.StatusNotFound, object{"message": "404 Not found"}
	}
	return http.StatusOK, object{"state": "active", "access_level": 30}
}

func gitLabNoteOf(c *comment) object {
	note := object{"id": c.id, "author": gitLabUser(c.author), "body": strings.TrimSpace(c.body), "created_at": c.created, "updated_at": c.updated}
	if c.path != "" {
		note["position"] = object{"new_path": c.path}
	}
	return note
}

func (c *call) gitLabDiscussions() (int, any) {
	var all []object
	for _, first := range c.comments {
		var notes []object
		for _, note := range c.comments {
			if note.thread == first.id {
				notes = append(notes, gitLabNoteOf(note))
			}
		}
		if notes != nil {
			all = append(all, object{"id": strconv.Itoa(first.id), "notes": notes})
		}
	}
	for _, a := range c.approvals {
		all = append(all, object{"id": "system", "notes": []object{{"system": true, "body": "approved this merge request", "author": gitLabUser(a.user), "created_at": a.at}}})
	}
	return http.StatusOK, c.page(all)
}

func (c *call) gitLabNote() (int, any) {
	var note struct {
		Body     string
		Position *struct {
			Head    string `json:"head_sha"`
			Base    string `json:"base_sha"`
			OldPath string `json:"old_path"`
			NewPath string `json:"new_path"`
			Old     int    `json:"old_line"`
			New     int    `json:"new_line"`
		}
	}
	if !c.decode(&note) || note.Body == "" {
		return bad("body is missing")
	}
	c.executed = append(c.executed, quickActions(note.Body)...)
	if edited := c.find(c.number("id")); edited != nil {
		edited.body, edited.updated = note.Body, time.Now().UTC()
		return http.StatusOK, gitLabNoteOf(edited)
	}
	at := note.Position
	if at == nil {
		return http.StatusCreated, gitLabNoteOf(c.add(c.user, note.Body, "", c.number("thread")))
	}
	exact := slices.ContainsFunc(c.shown(at.NewPath), func(line diffLine) bool { return line.old == at.Old && line.new == at.New })
	if !exact || at.OldPath == "" || at.Head != c.commit("feature") || at.Base != c.commit("main") {
		return bad(`Note {:line_code=>["must be a valid line code"]}`)
	}
	return http.StatusCreated, object{"id": strconv.Itoa(c.add(c.user, note.Body, at.NewPath, 0).id)}
}

var fence = regexp.MustCompile("^(`{3,})")

// quickActions lists the lines that GitLab would execute: those outside code that start with a slash.
func quickActions(body string) []string {
	var actions []string
	open := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(body, "\r", ""), "\n") {
		switch mark := fence.FindString(line); {
		case open == "" && mark != "":
			open = mark
		case open != "" && len(mark) >= len(open) && mark == strings.TrimSpace(line):
			open = ""
		case open == "" && strings.HasPrefix(line, "/"):
			actions = append(actions, line)
		}
	}
	return actions
}

func (c *call) gitLabResolve() (int, any) {
	var change struct{ Resolved bool }
	c.decode(&change)
	c.find(c.number("thread")).resolved = change.Resolved
	return http.StatusOK, object{}
}

func (c *call) gitLabStatuses() (int, any) {
	var all []object
	for _, s := range c.latest(false) {
		if name := c.r.URL.Query().Get("name"); name == "" || name == s.name {
			all = append(all, object{"id": s.id, "name": s.name, "status": s.state, "description": s.description, "pipeline_id": 1, "ref": "feature"})
		}
	}
	return http.StatusOK, c.page(all)
}

func (c *call) gitLabSetStatus() (int, any) {
	var s struct{ State, Name, Description string }
	if !c.decode(&s) || !slices.Contains([]string{"pending", "running", "success", "failed", "canceled"}, s.State) {
		return bad("state does not have a valid value")
	}
	for _, was := range c.latest(false) {
		if was.name == s.Name && (was.state == "running" && s.State == "pending" || was.state == s.State && (s.State == "pending" || s.State == "running")) {
			return bad("Cannot transition status via :" + s.State + " from :" + was.state)
		}
	}
	return http.StatusCreated, object{"id": c.addStatus(status{commit: c.r.PathValue("sha"), name: s.Name, state: s.State, description: s.Description}).id}
}
