package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/fakemodel"
)

func TestAFindingIsCarriedUntilItsCodeIsFixed(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{When: offByOne.When, Report: offByOne.Report, Times: 1}}})
	l.commit("cart/total.go", brokenCart)
	first := l.review().Findings[0]

	l.commit("cart/total.go", "// Package cart adds up.\n"+brokenCart)
	l.Expect(l.review().Findings).To(ConsistOf(And(HaveField("ID", first.ID), HaveField("StartLine", 5))), "though the model has forgotten it")

	l.commit("cart/total.go", "// Package cart adds up.\n"+soundCart)
	o := l.review()
	l.expectStatus(o, 0)
	l.Expect(o.Closed).To(ConsistOf(And(HaveField("ID", first.ID), HaveField("State", review.StateFixed))))
}

func TestARebaseIsFreeAndAPushPaysForItsFileAlone(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{})
	l.wide(16)
	first := l.review().Usage

	l.repo.Git("checkout", "-q", "main")
	l.commit("README.md", "The base moves on.\n")
	l.repo.Git("rebase", "-q", "main", "feature")
	l.repo.Git("commit", "-q", "--amend", "-m", "Add sixteen shelves")
	l.Expect(l.review().Usage).To(BeZero())

	l.commit("shelf3/rows.go", strings.Replace(l.repo.Git("show", "HEAD:shelf3/rows.go"), "marker3 = 1", "marker3 = 2", 1)+"\n")
	o := l.review()
	l.Expect(o.Files).To(HaveEach(HaveField("State", review.FileReviewed)))
	l.Expect(o.Usage.Tokens()).To(BeNumerically("<=", first.Tokens()*15/100))

	l.Expect(l.review("--profile", l.profile("instructions: Mind the units.")).Files).To(HaveEach(HaveField("Reused", false)))
}
