package forge

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

var testToken = "token-" + strings.Repeat("t4", 12)

const (
	headSHA = "1111111111111111111111111111111111111111"
	// forkPoint is where the pull requests branched off, and baseTip is past their merge.
	forkPoint = "2222222222222222222222222222222222222222"
	baseTip   = "3333333333333333333333333333333333333333"
)

// scenario is a pull request that every double holds. The base repository's ID is 1.
type scenario struct {
	merged bool
	// headRepository is 0 for a deleted fork.
	headRepository int
	author         User
}

var (
	writer, reader, stranger = User{7, "writer"}, User{8, "reader"}, User{9, "stranger"}
	// The token may not see the rights of hidden, and asking for those of unlucky meets an outage.
	hidden, unlucky = User{10, "hidden"}, User{11, "unlucky"}

	scenarios = map[int64]scenario{
		1: {false, 1, reader}, 2: {true, 1, writer}, 3: {false, 2, writer}, 4: {false, 2, reader},
		5: {false, 2, stranger}, 6: {false, 0, stranger}, 7: {false, 2, hidden}, 8: {false, 2, unlucky},
	}
)

// double is a forge's API as far as it is used. Paths are matched as they were escaped.
type double struct {
	clonePath, apiPath, repository string
	header, scheme                 string
	pulls, headRef                 string
	pull                           func(scenario) string
	rights                         func(User) string
	write, read                    string
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func collaborator(who User) string { return "/collaborators/" + who.Login + "/permission" }

var doubles = map[string]double{
	"GitHub": {
		clonePath: "/acme/shop.git", repository: "/api/v3/repos/acme/shop", header: "Authorization", scheme: "Bearer ",
		pulls: "/pulls/", headRef: "refs/pull/%d/head", rights: collaborator,
		write: `{"permission":"write","role_name":"maintain"}`, read: `{"permission":"read","role_name":"triage"}`,
		pull: func(s scenario) string {
			return fmt.Sprintf(`{"number":1,"title":"Title","body":"Body","state":%q,"author_association":"MEMBER","user":{"id":%d,"login":%q},
				"base":{"ref":"main","sha":%q,"repo":{"id":1}},"head":{"ref":"topic","sha":%q,"repo":%s}}`,
				pick(s.merged, "closed", "open"), s.author.ID, s.author.Login, forkPoint, headSHA,
				pick(s.headRepository == 0, "null", fmt.Sprintf(`{"id":%d}`, s.headRepository)))
		},
	},
	"GitLab": {
		clonePath: "/lab/a/b/c/shop.git", apiPath: "/lab/api/v4", repository: "/lab/api/v4/projects/a%2Fb%2Fc%2Fshop", header: "Private-Token",
		pulls: "/merge_requests/", headRef: "refs/merge-requests/%d/head",
		rights: func(who User) string { return fmt.Sprint("/members/all/", who.ID) },
		write:  `{"access_level":30,"state":"active"}`, read: `{"access_level":20,"state":"active"}`,
		pull: func(s scenario) string {
			return fmt.Sprintf(`{"id":1,"iid":1,"title":"Title","description":"Body","state":%q,"author":{"id":%d,"username":%q},"target_branch":"main",
				"sha":%q,"target_project_id":1,"source_project_id":%s,"diff_refs":%s}`,
				pick(s.merged, "merged", "opened"), s.author.ID, s.author.Login, headSHA,
				pick(s.headRepository == 0, "null", fmt.Sprint(s.headRepository)),
				pick(s.merged, fmt.Sprintf(`{"base_sha":%q,"head_sha":%q}`, forkPoint, headSHA), "null"))
		},
	},
	"Gitea": {
		clonePath: "/git/acme/shop.git", repository: "/git/api/v1/repos/acme/shop", header: "Authorization", scheme: "token ",
		pulls: "/pulls/", headRef: "refs/pull/%d/head", rights: collaborator,
		write: `{"permission":"write"}`, read: `{"permission":"read"}`,
		pull: func(s scenario) string {
			return fmt.Sprintf(`{"number":1,"title":"Title","body":"Body","state":%q,"user":{"id":%d,"login":%q},"merge_base":%q,
				"base":{"label":"main","ref":"main","sha":%q,"repo_id":1},"head":{"label":"topic","ref":"topic","sha":%q,"repo_id":%d}}`,
				pick(s.merged, "closed", "open"), s.author.ID, s.author.Login, forkPoint, baseTip, headSHA,
				pick(s.headRepository == 0, -1, s.headRepository))
		},
	},
}

func respond(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", pick(strings.HasPrefix(body, "<"), "text/html", "application/json"))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (d double) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	routes := map[string]http.HandlerFunc{
		d.repository:                     respond(200, `{"id":1}`),
		d.repository + d.rights(writer):  respond(200, d.write),
		d.repository + d.rights(reader):  respond(200, d.read),
		d.repository + d.rights(hidden):  respond(403, `{"message":"Forbidden"}`),
		d.repository + d.rights(unlucky): respond(503, `<html>`),
	}
	for number, s := range scenarios {
		routes[fmt.Sprint(d.repository, d.pulls, number)] = respond(200, d.pull(s))
	}
	credential, route := r.Header.Get(d.header), routes[r.URL.EscapedPath()]
	switch {
	case credential != "" && credential != d.scheme+testToken:
		respond(401, fmt.Sprintf(`{"message":"Bad credentials: %s"}`, credential))(w, r)
	case credential == "" || route == nil || r.Method != http.MethodGet: // the repository is private
		respond(404, `{"message":"Not Found"}`)(w, r)
	default:
		route(w, r)
	}
}
