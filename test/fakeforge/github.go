package fakeforge

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"assay.dev/assay/test/gittest"
)

const (
	gitHubRepository = "/api/v3/repos/acme/shop"
	maxGitHubBody    = 65536
	// app is the account of the App, whose installation's token this is too.
	app = "assay[bot]"
)

// GitHub is an Enterprise Server.
func GitHub(repository *gittest.Repository) *Forge {
	f := newForge(repository)
	identify := func(r *http.Request) string {
		if _, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); token != app {
			return known(token)
		}
		return app
	}
	for pattern, serve := range map[string]func(*call) (int, any){
		"GET /pulls/1": (*call).gitHubPull, "GET /pulls/1/files": (*call).gitHubFiles, "GET /branches": (*call).gitHubBranches,
		"GET /collaborators/{user}/permission": (*call).gitHubPermission,
		"GET /pulls/1/reviews":                 (*call).gitHubApprovals, "POST /pulls/1/reviews": (*call).gitHubReview,
		"GET /issues/1/comments": (*call).gitHubComments, "POST /issues/1/comments": (*call).gitHubComment, "PATCH /issues/comments/{id}": (*call).gitHubEdit,
		"GET /pulls/1/comments": (*call).gitHubComments, "POST /pulls/1/comments": (*call).gitHubComment, "PATCH /pulls/comments/{id}": (*call).gitHubEdit,
		"GET /commits/{sha}/status": (*call).gitHubStatuses, "POST /statuses/{sha}": (*call).gitHubSetStatus,
		"GET /commits/{sha}/check-runs": (*call).gitHubCheckRuns, "POST /check-runs": (*call).gitHubSetCheckRun, "PATCH /check-runs/{id}": (*call).gitHubSetCheckRun,
	} {
		f.route(strings.Replace(pattern, " ", " "+gitHubRepository, 1), identify, serve)
	}
	f.route("GET /api/v3/user", identify, func(c *call) (int, any) {
		if c.user == app {
			return http.StatusForbidden, object{"message": "Resource not accessible by integration"}
		}
		return http.StatusOK, gitHubUser(c.user)
	})
	f.route("POST /api/graphql", identify, (*call).gitHubGraphQL)
	signed := func(r *http.Request) string {
		return map[bool]string{true: app}[strings.Count(r.Header.Get("Authorization"), ".") == 2]
	}
	f.route("GET "+gitHubRepository+"/installation", signed, func(*call) (int, any) { return http.StatusOK, object{"id": 5, "app_slug": "assay"} })
	f.route("POST /api/v3/app/installations/5/access_tokens", signed, func(*call) (int, any) {
		return http.StatusCreated, object{"token": app, "expires_at": time.Now().Add(time.Hour)}
	})
	return f
}

func gitHubUser(login string) object {
	return object{"login": login, "id": slices.Index(accounts, login)}
}

func invalid(message string) (int, any) {
	return http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{message}}
}

func (c *call) gitHubPull() (int, any) {
	return http.StatusOK, object{
		"number": 1, "state": "open", "user": gitHubUser(Author), "html_url": "http://" + c.r.Host + "/acme/shop/pull/1",
		"base": object{"ref": "main", "repo": object{"id": 1}}, "head": object{"sha": c.commit("feature"), "repo": object{"id": 1}},
	}
}

func (c *call) gitHubFiles() (int, any) {
	var files []object
	for _, path := range c.changed() {
		files = append(files, object{"filename": path})
	}
	return http.StatusOK, c.page(files)
}

func (c *call) gitHubBranches() (int, any) {
	return http.StatusOK, []object{{"name": "main", "commit": object{"sha": c.commit("main")}}}
}

func (c *call) gitHubPermission() (int, any) {
	return http.StatusOK, object{"permission": map[bool]string{true: "read", false: "write"}[c.r.PathValue("user") == Outsider]}
}

func (c *call) gitHubApprovals() (int, any) {
	var reviews []object
	for _, a := range c.approvals {
		reviews = append(reviews, object{"user": gitHubUser(a.user), "state": "APPROVED", "commit_id": a.commit})
	}
	return http.StatusOK, c.page(reviews)
}

type gitHubNote struct {
	Body, Path, Side string
	Line             int
	StartLine        int    `json:"start_line"`
	StartSide        string `json:"start_side"`
	InReplyTo        int    `json:"in_reply_to"`
}

// fault says why GitHub would refuse the note.
func (c *call) fault(n gitHubNote, inline bool) string {
	hunkOf := func(line int, side string) int {
		for _, shown := range c.shown(n.Path) {
			if line > 0 && (side == "LEFT" && shown.old == line || side == "RIGHT" && shown.new == line) {
				return shown.hunk
			}
		}
		return 0
	}
	switch {
	case n.Body == "" || utf8.RuneCountInString(n.Body) > maxGitHubBody:
		return "Body is too long, or missing"
	case !inline || n.InReplyTo > 0:
		return ""
	case hunkOf(n.Line, n.Side) == 0:
		return "Line could not be resolved"
	case n.StartLine != 0 && (n.StartLine >= n.Line || hunkOf(n.StartLine, n.StartSide) != hunkOf(n.Line, n.Side)):
		return "start_line must be part of the same hunk as the line"
	}
	return ""
}

// gitHubReview takes all of its comments or none.
func (c *call) gitHubReview() (int, any) {
	var review struct {
		Event, Body string
		Comments    []gitHubNote
	}
	if !c.decode(&review) || review.Event != "COMMENT" || review.Body == "" {
		return invalid("a review needs an event and a body, or it stays pending")
	}
	for _, note := range review.Comments {
		if fault := c.fault(note, true); fault != "" {
			return invalid(fault)
		}
	}
	for _, note := range review.Comments {
		c.add(c.user, note.Body, note.Path, 0)
	}
	return http.StatusOK, object{"id": 1}
}

func (c *call) inline() bool { return strings.Contains(c.r.URL.Path, "/pulls/") }

func gitHubCommentOf(c *comment) object {
	o := object{"id": c.id, "user": gitHubUser(c.author), "body": strings.TrimSpace(c.body), "path": c.path, "created_at": c.created, "updated_at": c.updated}
	if c.thread != c.id {
		o["in_reply_to_id"] = c.thread
	}
	return o
}

func (c *call) gitHubComments() (int, any) {
	var all []object
	for _, comment := range c.comments {
		if (comment.path != "") == c.inline() {
			all = append(all, gitHubCommentOf(comment))
		}
	}
	return http.StatusOK, c.page(all)
}

func (c *call) gitHubComment() (int, any) {
	var note gitHubNote
	c.decode(&note)
	if fault := c.fault(note, c.inline()); fault != "" {
		return invalid(fault)
	}
	if first := c.find(note.InReplyTo); first != nil {
		note.Path = first.path
	}
	return http.StatusCreated, gitHubCommentOf(c.add(c.user, note.Body, note.Path, note.InReplyTo))
}

func (c *call) gitHubEdit() (int, any) {
	var note gitHubNote
	edited := c.find(c.number("id"))
	if c.decode(&note); edited == nil || (edited.path != "") != c.inline() {
		return http.StatusNotFound, object{"message": "Not Found"}
	}
	if fault := c.fault(note, false); fault != "" {
		return invalid(fault)
	}
	edited.body, edited.updated = note.Body, time.Now().UTC()
	return http.StatusOK, gitHubCommentOf(edited)
}

func (c *call) gitHubGraphQL() (int, any) {
	var request struct {
		Query     string
		Variables struct{ ID string }
	}
	c.decode(&request)
	if id, _ := strconv.Atoi(strings.TrimPrefix(request.Variables.ID, "T")); id > 0 {
		c.find(id).resolved = !strings.Contains(request.Query, "unresolveReviewThread")
		return http.StatusOK, object{"data": object{}}
	}
	var threads []object
	for _, first := range c.comments {
		if first.path != "" && first.thread == first.id {
			threads = append(threads, object{"id": fmt.Sprint("T", first.id), "isResolved": first.resolved, "comments": object{"nodes": []object{{"fullDatabaseId": strconv.Itoa(first.id)}}}})
		}
	}
	return http.StatusOK, object{"data": object{"repository": object{"pullRequest": object{"reviewThreads": object{"nodes": threads}}}}}
}
