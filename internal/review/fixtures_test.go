package review_test

import (
	"strings"

	"assay.dev/assay/internal/review"
)

// document builds a file from a diff of all its lines, each led by "+", "-" or
// " ". A line led by "." is unchanged and outside the hunk.
func document(path, diff string) review.Document {
	d := review.Document{Path: path, Change: review.Modified, Hunks: []review.Hunk{{}}}
	for text := range strings.SplitSeq(strings.Trim(diff, "\n"), "\n") {
		line := review.Line{Text: text[1:]}
		if text[0] != '+' {
			d.Base.Lines = append(d.Base.Lines, line.Text)
			line.Old = len(d.Base.Lines)
		}
		if text[0] != '-' {
			d.Head.Lines = append(d.Head.Lines, line.Text)
			line.New = len(d.Head.Lines)
		}
		if text[0] != '.' {
			d.Hunks[0].Lines = append(d.Hunks[0].Lines, line)
		}
	}
	return d
}

func cart() review.Document {
	d := document("cart.go", `
.func Clear() error {
.	return nil
.}
 func Total(items []Item) (int, error) {
-	if items == nil {
-		return 0, errEmpty
-	}
+	for i := 0; i <= len(items); i++ {
+
+		sum += items[i].Price // in cents
+	}
+	return nil
 }`)
	d.Head.Declarations = []review.Declaration{{Name: "Clear", Start: 1, End: 3}, {Name: "Total", Start: 4, End: 10}}
	return d
}

func claim() review.Claim {
	return review.Claim{
		Path: "cart.go", Line: 5, Quote: "for i := 0; i <= len(items); i++ {",
		Severity: "Critical", Category: "Correctness", Title: "The loop reads past the end", Body: "It panics on the last pass.",
	}
}

// planned is a prepared run with one slice for each path.
func planned(paths ...string) *review.State {
	plan := &review.Plan{}
	var groups [][]review.Part
	for _, path := range paths {
		plan.Files = append(plan.Files, review.File{Path: path, Hunks: 1})
		groups = append(groups, []review.Part{{Path: path, To: 1, Tokens: 100}})
	}
	plan.Slices = review.NewSlices(groups)
	return &review.State{
		Settings:  review.Settings{Reviewer: review.Model{Name: "main"}, Parallelism: 2, Gates: review.Gates{Verdict: review.ActionWait}},
		Records:   map[string]review.Record{"prepare": {Output: review.Output{Plan: plan}}},
		Running:   map[string]bool{},
		Triage:    map[string]review.Triage{},
		Decisions: map[review.Gate]review.Decision{},
	}
}

// reviewed is such a run, with every slice read and found clean.
func reviewed(paths ...string) *review.State {
	s := planned(paths...)
	for _, slice := range s.Slices() {
		s.Records[slice.Name] = review.Record{Output: review.Output{Result: &review.Result{Files: []review.Reading{{Path: slice.Parts[0].Path}}}}}
	}
	return s
}

func report(s *review.State, f review.Finding) {
	result := s.Records["review-1"].Result
	result.Findings = append(result.Findings, f)
}

func check(s *review.State, f review.Finding) { s.Plan().Findings = append(s.Plan().Findings, f) }

func fail(s *review.State, task string, reason review.Reason) {
	s.Records[task] = review.Record{Output: review.Output{Failure: review.Fail(reason, "it went wrong")}}
}

func finding(severity review.Severity, category review.Category) review.Finding {
	return review.Finding{ID: string(severity) + string(category), Severity: severity, Category: category, Title: "A title"}
}

func blocking(tier review.Tier) review.Finding {
	return review.Finding{ID: "blocking", Severity: review.Critical, Tier: tier, Blocking: true, Title: "It is broken"}
}
