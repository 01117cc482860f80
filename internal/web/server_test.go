package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

func ask(handler http.Handler, method, target string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	handler.ServeHTTP(answer, request)
	return answer
}

func TestOnlyItsOwnPagesGetIn(t *testing.T) {
	g, handler := NewWithT(t), ForOne(desk.NewLaptop(t.TempDir(), nil, nil), "sesame")
	g.Expect(ask(handler, http.MethodGet, "/")).To(HaveHTTPStatus(http.StatusUnauthorized))
	g.Expect(ask(handler, http.MethodGet, "/?key=guess")).To(HaveHTTPStatus(http.StatusUnauthorized))
	cookie, _, _ := strings.Cut(ask(handler, http.MethodGet, "/?key=sesame").Header().Get("Set-Cookie"), ";")
	g.Expect(ask(handler, http.MethodGet, "/", "Cookie", cookie)).To(HaveHTTPBody(ContainSubstring("No reviews yet")))
	g.Expect(ask(handler, http.MethodPost, "/runs/x/approve", "Cookie", cookie, "Sec-Fetch-Site", "same-site")).To(HaveHTTPStatus(http.StatusForbidden))
}

func TestATeamsPageUsesEachUsersTokenAndNoneOfItsOwn(t *testing.T) {
	g := NewWithT(t)
	var tokens []string
	handler := ForTeam(func(token string) (desk.Desk, error) {
		tokens = append(tokens, token)
		return desk.NewLaptop(t.TempDir(), nil, nil), nil
	})
	g.Expect(ask(handler, http.MethodGet, "/", "Authorization", "Basic x")).To(HaveHTTPStatus(http.StatusUnauthorized))
	ask(handler, http.MethodGet, "/", "Authorization", "Bearer one")
	ask(handler, http.MethodGet, "/", "X-Forwarded-Access-Token", "two")
	g.Expect(tokens).To(Equal([]string{"one", "two"}))
}

func TestAFindingStandsAtItsLineOrAboveItsFile(t *testing.T) {
	at := func(id string, side review.Side, line int) report.Finding {
		anchor := review.Anchor{Path: "a", Side: side, StartLine: line, EndLine: line}
		return report.Finding{Judged: review.Judged{Finding: review.Finding{ID: id, Anchor: anchor}, State: review.StateOpen}}
	}
	text, err := Format.Render(&report.Report{
		Files:    []report.File{{Path: "a"}},
		Diff:     []review.Document{{Path: "a", Hunks: []review.Hunk{{Lines: []review.Line{{Old: 2, Text: "was"}, {New: 2, Text: "is"}}}}}},
		Findings: []report.Finding{at("head", review.Head, 2), at("base", review.Base, 2), at("stale", review.Head, 0), at("outside", review.Head, 9)},
	}, report.Display{})
	NewWithT(t).Expect(text, err).To(And(MatchRegexp(`(?s)f-stale.*f-outside.*>was<.*f-base.*>is<.*f-head`), Not(MatchRegexp(`<script|<link|<form`))))
}
