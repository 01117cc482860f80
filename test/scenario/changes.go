package scenario

import (
	"fmt"
	"strings"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/test/e2e/harness"
	"assay.dev/assay/test/fakemodel"
)

// Shop is the base of every change.
var Shop = harness.Files{
	"go.mod": "module example.com/shop\n\ngo 1.26\n",
	"cart/cart.go": `package cart

func Count(items []int) int {
	return len(items)
}
`,
}

// Changes to the shop, and the rules that script a model's answer to them.
var (
	CleanChange = harness.Files{"cart/empty.go": `package cart

func Empty(items []int) bool {
	return Count(items) == 0
}
`}

	BuggyChange = harness.Files{"cart/sum.go": `package cart

func Sum(items []int) (sum int) {
	for i := 0; i <= len(items); i++ {
		sum += items[i]
	}
	return sum
}
`}
	ReportBug = fakemodel.Rule{When: "i <= len(items)", Report: &fakemodel.Finding{Title: "The loop reads past the end"}}

	// GuardedChange looks buggy to a reviewer, and the verifier finds its guard.
	GuardedChange = harness.Files{"cart/mean.go": `package cart

func Mean(sum, count int) int {
	if count == 0 {
		return 0
	}
	return sum / count
}
`}
	ReportFalseAlarm = fakemodel.Rule{When: "sum / count", Report: &fakemodel.Finding{Title: "Division by zero", Severity: "Critical"}}
	RefuteFalseAlarm = fakemodel.Rule{When: "Division by zero", Verdict: &fakemodel.Verdict{Outcome: "Refuted", Quote: "if count == 0 {"}}
)

// HoldReviews keeps every slice running until the model is told to release "reviews".
var HoldReviews = fakemodel.Rule{Task: fakemodel.Review, Hold: "reviews"}

// SmallSlices fits one file of a WideChange into a slice, and not two.
func SmallSlices(spec *v1alpha1.ReviewProfileSpec) { spec.Slices.MaxTokens = 1500 }

// WideChange adds unrelated files. They differ from call to call, so no reply is ever cached.
func WideChange(files int) harness.Files {
	change := harness.Files{}
	for i := range files {
		var text strings.Builder
		fmt.Fprintf(&text, "package shelf%d\n\n// Batch %s.\nconst (\n", i, RandomName())
		for row := range 80 {
			fmt.Fprintf(&text, "\tShelf%dRow%02dWidthInMetres = %d\n", i, row, row)
		}
		change[fmt.Sprintf("shelf%d/rows.go", i)] = text.String() + ")\n"
	}
	return change
}

// OneAtATime runs the slices one after the other.
func OneAtATime(spec *v1alpha1.ReviewProfileSpec) { spec.Slices.Parallelism = 1 }
