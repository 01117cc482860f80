// Package web shows reviews as pages, rendered here and with nothing loaded from elsewhere.
package web

import (
	"bytes"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/review"
)

const (
	maxForm = 16 << 10
	policy  = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)

// opener returns the desk of the person who sent a request.
type opener func(*http.Request) (desk.Desk, error)

// ForOne serves one person's desk. Only a browser that has opened a link with the key is let
// in, which keeps out the machine's other users, and pages that point their own name at it.
func ForOne(d desk.Desk, key string) http.Handler {
	isKey := func(given string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(key)) == 1 }
	// Cookies know no ports, so each server has its own name.
	name := "assay-" + review.Digest(key)[:8]
	pages := handler(func(r *http.Request) (desk.Desk, error) {
		if cookie, err := r.Cookie(name); err != nil || !isKey(cookie.Value) {
			return nil, errors.New("open the link that `assay ui` printed")
		}
		return d, nil
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isKey(r.URL.Query().Get("key")) {
			http.SetCookie(w, &http.Cookie{Name: name, Value: key, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
		pages.ServeHTTP(w, r)
	})
}

// ForTeam serves behind a login proxy, with the token that it sends for each user.
func ForTeam(open func(token string) (desk.Desk, error)) http.Handler {
	return handler(func(r *http.Request) (desk.Desk, error) {
		token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !isBearer {
			token = r.Header.Get("X-Forwarded-Access-Token")
		}
		if token == "" {
			return nil, errors.New("the login proxy sent no token, in Authorization or X-Forwarded-Access-Token")
		}
		return open(token)
	})
}

func handler(open opener) http.Handler {
	mux := http.NewServeMux()
	route := func(pattern string, serve func(http.ResponseWriter, *http.Request, desk.Desk) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("Cache-Control", "no-store")
			r.Body = http.MaxBytesReader(w, r.Body, maxForm)
			code := http.StatusUnauthorized
			d, err := open(r)
			if err == nil {
				code, err = http.StatusBadRequest, serve(w, r, d)
			}
			if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
				code = int(refusal.Status().Code)
			}
			if err != nil {
				_ = show(w, code, "problem", problem{err.Error(), r.PathValue("name")}) // there is nowhere left to say it
			}
		})
	}
	route("GET /{$}", serveList)
	route("GET /runs/{name}", serveRun)
	route("POST /runs/{name}/{action}", serveAction)
	mux.Handle("GET /assets/", http.FileServerFS(files))
	return http.NewCrossOriginProtection().Handler(mux)
}

type problem struct{ Message, Run string }

func show(w http.ResponseWriter, code int, page string, data any) error {
	var out bytes.Buffer
	if err := pages().ExecuteTemplate(&out, page, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = out.WriteTo(w) // the browser has gone
	return nil
}

// unchanged answers a live page that asks whether it is still current.
func unchanged(w http.ResponseWriter, r *http.Request, version string) bool {
	same := r.URL.Query().Get("unless") == version
	if same {
		w.WriteHeader(http.StatusNoContent)
	}
	return same
}

func versionOf(runs ...desk.Run) string {
	data, _ := json.Marshal(runs) // plain data always encodes
	return review.Digest(string(data))[:12]
}

func serveList(w http.ResponseWriter, r *http.Request, d desk.Desk) error {
	runs, err := d.List(r.Context(), nil)
	if err != nil || unchanged(w, r, versionOf(runs...)) {
		return err
	}
	return show(w, http.StatusOK, "list", newList(runs, r.URL.Query().Get("repository")))
}

func serveRun(w http.ResponseWriter, r *http.Request, d desk.Desk) error {
	ctx, name := r.Context(), r.PathValue("name")
	run, err := d.Status(ctx, name)
	if err != nil || unchanged(w, r, versionOf(*run)) {
		return err
	}
	found, err := d.Get(ctx, name, true)
	if err != nil {
		return err
	}
	page := newRunPage(found.Report, r.URL.Query().Get("file"))
	page.Run, page.Tasks, page.Version = &found.Run, found.Tasks, versionOf(found.Run)
	if page.Series, err = d.List(ctx, &found.Run); err != nil {
		return err
	}
	return show(w, http.StatusOK, "run", page)
}

var (
	decisions = map[string]review.Decision{"approve": review.Approved, "reject": review.Rejected}
	triages   = map[string]review.FindingState{"resolve": review.StateResolved, "dismiss": review.StateDismissed, "reopen": review.StateOpen}
)

func serveAction(w http.ResponseWriter, r *http.Request, d desk.Desk) (err error) {
	ctx, name, action := r.Context(), r.PathValue("name"), r.PathValue("action")
	reason, id, fragment := secrets.Mask(strings.TrimSpace(r.PostFormValue("reason"))), r.PostFormValue("finding"), ""
	switch {
	case reason == "" && (action == "reject" || action == "dismiss"):
		err = errors.New("that needs a reason")
	case decisions[action] != "":
		err = d.Decide(ctx, name, r.PostFormValue("gate"), decisions[action], reason)
	case triages[action] != "":
		err, fragment = d.Triage(ctx, name, id, triages[action], reason), "#f-"+url.PathEscape(id)
	case action == "cancel":
		err = d.Cancel(ctx, name)
	case action == "again":
		name, err = desk.Rerun(ctx, d, name)
	default:
		err = errors.New("there is no such action")
	}
	if err == nil {
		http.Redirect(w, r, runURL(name)+fragment, http.StatusSeeOther)
	}
	return err
}

func runURL(name string) string { return "/runs/" + url.PathEscape(name) }
