package report_test

import (
	"fmt"
	"testing"
	"time"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

const advice = "Name one with `--model openai/NAME`."

// reviewed is a finished run in which a model read each file in a slice of its own.
func reviewed(paths ...string) *review.State {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	plan := &review.Plan{
		Commits: review.Commits{Base: "1a2b3c4d5e6f", MergeBase: "1a2b3c4d5e6f", Head: "9f8e7d6c5b4a"},
		Rigor:   review.Production, RigorFrom: review.FromDefault,
		Manifest: []review.Source{{Name: "diff", State: review.Available}},
	}
	state := &review.State{
		Settings: review.Settings{Reviewer: review.Model{Name: "main"}},
		Records:  map[string]review.Record{"prepare": {Output: review.Output{Plan: plan}, Started: start, Finished: start.Add(100 * time.Millisecond)}},
	}
	for i, path := range paths {
		name := fmt.Sprintf("review-%d", i+1)
		plan.Files = append(plan.Files, review.File{Path: path, Change: review.Modified, Added: 12, Removed: 3, Hunks: 1})
		plan.Slices = append(plan.Slices, review.Slice{Name: name, Parts: []review.Part{{Path: path, To: 1}}})
		state.Records[name] = review.Record{
			Output:   review.Output{Result: &review.Result{Files: []review.Reading{{Path: path}}}},
			Finished: start.Add(4200 * time.Millisecond), Usage: review.Usage{Calls: 1, InputTokens: 3100, OutputTokens: 240},
		}
	}
	return state
}

func finding(severity review.Severity, category review.Category, path string, line int, title string) review.Finding {
	return review.Identify(review.Finding{
		Anchor:   review.Anchor{Path: path, Side: review.Head, StartLine: line, EndLine: line, Quote: "\treturn total"},
		Severity: severity, Category: category, Source: review.SourceReviewer, Title: title, Body: "It matters.",
	})
}

func leakedToken() review.Finding {
	f := finding(review.Critical, review.Security, "deploy/env.sh", 3, "A GitHub token is added")
	f.Source, f.Rule, f.Tier, f.Blocking = "secrets", "github-pat", review.Heuristic, true
	f.Quote, f.Body = "export TOKEN=[MASKED:github-pat]", "Revoke it, and take it out of the branch's history."
	return f
}

func clean() *review.State {
	state := reviewed("cart/total.go")
	state.Records["review-1"].Result.Summary = "Rounds a cart's total once, at the end."
	return state
}

func needsHuman() *review.State {
	state := reviewed("cart/total.go", "cart/tax.go", "web/cart.ts")
	plan, first := state.Plan(), state.Records["review-1"].Result
	plan.Rigor, plan.RigorFrom, plan.Commits.Uncommitted = review.PoC, review.FromRules, true
	plan.Manifest = append(plan.Manifest, review.Source{Name: "context", State: review.Partial, Reason: "callers were sought in 2,000 of 5,120 files"})
	plan.Files = append(plan.Files, review.File{Path: "logo.png", Change: review.Added, Skipped: "binary"})
	for i := range 24 {
		plan.Files = append(plan.Files, review.File{Path: fmt.Sprintf("vendor/lib%d/file%d.go", i%2, i), Change: review.Added, Skipped: "vendored"})
	}
	migration := finding(review.Warning, review.Correctness, "db/007.sql", 1, "The migration drops a column")
	migration.Source, migration.Rule, migration.Tier, migration.Trigger = "triggers", "drop-column", review.Heuristic, review.TriggerMigration
	migration.Quote = "ALTER TABLE carts DROP COLUMN coupon;"
	plan.Findings = []review.Finding{migration}

	loop := finding(review.Critical, review.Correctness, "cart/total.go", 98, "The loop reads past the end of `items`")
	loop.EndLine, loop.Quote = 100, "\tfor i := 0; i <= len(items); i++ {\n\t\ttotal += items[i].Price * items[i].Quantity * rates.For(items[i].Currency, now)\n\t}"
	loop.Body = "With `i == len(items)` the index is out of range, so every call of `Total` panics, even for an empty cart. Two callers are affected:\n" +
		"- `Checkout`, which answers 500\n- `Preview`\n\nThis shows it:\n```go\nTotal(nil)\n```"
	loop.Replacement = new("\tfor i := range items {\n\t\ttotal += items[i].Price * items[i].Quantity * rates.For(items[i].Currency, now)\n\t}")
	loop.Verification = &review.Verification{Outcome: review.Verified, Reason: "Nothing before the loop bounds `i`."}
	guard := finding(review.Warning, review.Security, "cart/total.go", 40, "The owner check is gone")
	guard.Side, guard.Verification = review.Base, &review.Verification{Outcome: review.Unverifiable}
	refuted := finding(review.Warning, review.Correctness, "cart/total.go", 7, "The total may overflow")
	refuted.Verification = &review.Verification{Outcome: review.Refuted, Path: "cart/total.go", Quote: "var total big.Int"}
	first.Findings = []review.Finding{loop, guard, refuted, finding(review.Nitpick, review.Convention, "cart/total.go", 12, "Name it `sum`")}
	first.Summary, first.Dropped = "Totals a cart in the buyer's currency.", review.Dropped{Total: 1}
	state.Records["review-2"].Result.Summary = "税率を国ごとに読み込み、合計に加算します。端数は最後に一度だけ丸めるので、明細の数には左右されません。"
	state.Records["review-3"] = review.Record{Output: review.Output{Failure: review.Fail(review.BudgetExhausted, "the budget is spent")}}
	return state
}

func withoutModel() *review.State {
	state := reviewed("cart/total.go", "deploy/env.sh")
	state.Settings.Reviewer = review.Model{}
	delete(state.Records, "review-1")
	delete(state.Records, "review-2")
	state.Plan().Findings = []review.Finding{leakedToken()}
	return state
}

func modelFailed() *review.State {
	state := reviewed("deploy/env.sh")
	advisory := leakedToken()
	advisory.Blocking, advisory.Severity, advisory.Title = false, review.Warning, "This may be a secret"
	state.Plan().Findings = []review.Finding{advisory}
	state.Records["review-1"] = review.Record{Output: review.Output{Failure: review.Fail(review.ModelKeyRefused, "the endpoint refused the key; check it")}}
	return state
}

func prepareFailed() *review.State {
	failure := review.Fail(review.RefNotFound, `the base "mian" is not in the repository`)
	return &review.State{Records: map[string]review.Record{"prepare": {Output: review.Output{Failure: failure}}}}
}

// saying is a run in which the text stands wherever a repository or a model may speak.
func saying(text string) *review.State {
	state := reviewed(text, "other.go")
	f := finding(review.Critical, review.Security, text, 1, text)
	f.Body, f.Quote, f.Source, f.Rule = text, text, text, text
	f.Verification = &review.Verification{Outcome: review.Verified, Reason: text}
	result := state.Records["review-1"].Result
	result.Findings, result.Summary = []review.Finding{f}, text
	state.Records["review-2"] = review.Record{Output: review.Output{Failure: review.Fail(review.TaskFailed, "%s", text)}}
	plan := state.Plan()
	plan.Files = append(plan.Files, review.File{Path: text + "2", Skipped: text + "."})
	plan.Manifest = append(plan.Manifest, review.Source{Name: text, State: review.Missing, Reason: text, Fault: true})
	return state
}

func render(t testing.TB, name string, state *review.State, display report.Display) string {
	t.Helper()
	for _, format := range report.Formats {
		if format.Name == name {
			text, err := format.Render(report.New(state, advice), display)
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
	}
	t.Fatalf("no format is named %s", name)
	return ""
}
