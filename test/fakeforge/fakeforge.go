// Package fakeforge stands in for GitHub and GitLab, which cannot run in a test. It
// serves pull request 1 of acme/shop from a real git repository, and refuses what
// their documentation says that they refuse.
package fakeforge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"assay.dev/assay/test/gittest"
)

// The accounts. Each one's token is its name.
const (
	Bot        = "acme"
	Author     = "author"
	Maintainer = "maintainer"
	Outsider   = "outsider"
)

var accounts = []string{"", Bot, Author, Maintainer, Outsider}

// Forge is one of the two.
type Forge struct {
	repository *gittest.Repository
	routes     *http.ServeMux

	mu        sync.Mutex
	comments  []*comment
	statuses  []*status
	approvals []approval
	executed  []string
	// pushes holds when each head was first seen.
	pushes map[string]time.Time
}

type comment struct {
	id, thread       int
	author, body     string
	path             string
	created, updated time.Time
	resolved         bool
}

type status struct {
	id                               int
	commit, name, state, description string
	// conclusion is set for a finished check run.
	checkRun   bool
	conclusion string
}

type approval struct {
	user, commit string
	at           time.Time
}

type object = map[string]any

// call is one request.
type call struct {
	*Forge
	w    http.ResponseWriter
	r    *http.Request
	user string
}

func newForge(repository *gittest.Repository) *Forge {
	return &Forge{repository: repository, routes: http.NewServeMux(), pushes: map[string]time.Time{}}
}

func (f *Forge) ServeHTTP(w http.ResponseWriter, r *http.Request) { f.routes.ServeHTTP(w, r) }

func (f *Forge) route(pattern string, identify func(*http.Request) string, serve func(*call) (int, any)) {
	f.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		code, answer := http.StatusUnauthorized, any(object{"message": "Bad credentials"})
		if user := identify(r); user != "" {
			code, answer = serve(&call{f, w, r, user})
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(answer) // the client has gone
	})
}

func known(user string) string {
	if slices.Contains(accounts, user) {
		return user
	}
	return ""
}

func (c *call) decode(into any) bool { return json.NewDecoder(c.r.Body).Decode(into) == nil }

func (c *call) number(name string) int {
	n, _ := strconv.Atoi(cmp.Or(c.r.PathValue(name), c.r.URL.Query().Get(name))) // 0 is nobody's
	return n
}

// page cuts a list as both forges do, and says that there is more in each one's way.
func (c *call) page(all []object) []object {
	size, page := min(cmp.Or(c.number("per_page"), 20), 100), max(c.number("page"), 1)
	if page*size < len(all) {
		c.w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
		c.w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, c.r.Host, c.r.URL.EscapedPath(), page+1))
	}
	return append([]object{}, all[min((page-1)*size, len(all)):min(page*size, len(all))]...)
}

func (f *Forge) add(author, body, path string, thread int) *comment {
	now := time.Now().UTC()
	c := &comment{id: len(f.comments) + 1, author: author, body: body, path: path, created: now, updated: now}
	c.thread, f.comments = cmp.Or(thread, c.id), append(f.comments, c)
	return c
}

func (f *Forge) find(id int) *comment {
	if id < 1 || id > len(f.comments) {
		return nil
	}
	return f.comments[id-1]
}

func (f *Forge) commit(ref string) string {
	id := strings.TrimSpace(f.repository.Git("rev-parse", ref))
	if f.pushes[id].IsZero() {
		f.pushes[id] = time.Now()
	}
	return id
}

func (f *Forge) changed() []string {
	return strings.Fields(f.repository.Git("diff", "--name-only", "main...feature"))
}

// Approve records a user's approval of the present head.
func (f *Forge) Approve(user string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.approvals = append(f.approvals, approval{user, f.commit("feature"), time.Now()})
}

// Executed lists the quick actions that comments have set off.
func (f *Forge) Executed() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.executed)
}

// Resolved counts the resolved threads.
func (f *Forge) Resolved() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(f.comments), func(c *comment) bool { return !c.resolved }))
}

// diffLine is a line that the pull request's diff shows. An added one has no old number, and a removed one no new.
type diffLine struct{ hunk, old, new int }

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

func (f *Forge) shown(path string) []diffLine {
	var lines []diffLine
	var next diffLine
	for text := range strings.Lines(f.repository.Git("diff", "-U3", "main...feature", "--", path)) {
		if m := hunkHeader.FindStringSubmatch(text); m != nil {
			next.old, _ = strconv.Atoi(m[1])
			next.new, _ = strconv.Atoi(m[2])
			next.hunk++
			continue
		}
		line := diffLine{hunk: next.hunk}
		if text[0] == ' ' || text[0] == '-' {
			line.old, next.old = next.old, next.old+1
		}
		if text[0] == ' ' || text[0] == '+' {
			line.new, next.new = next.new, next.new+1
		}
		if line.hunk > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}
