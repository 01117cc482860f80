package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// cell makes any text safe for one line of a terminal.
func cell(text string) string { return strings.Join(strings.Fields(report.Printable(text)), " ") }

func table(rows [][]any) string {
	var out strings.Builder
	aligned := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = cell(fmt.Sprint(value))
		}
		fmt.Fprintln(aligned, strings.Join(cells, "\t"))
	}
	_ = aligned.Flush() // a builder cannot fail
	return out.String()
}

func writeJSON(command *cobra.Command, value any) error {
	text, err := report.JSON(value)
	if err != nil {
		return err
	}
	return write(command, text)
}

func listCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List runs, newest first", Args: cobra.NoArgs}
	p, asJSON := placeFlags(command), jsonFlag(command.Flags())
	p.allFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		d, err := p.open("")
		if err != nil {
			return failed(err)
		}
		runs, err := d.List(command.Context(), nil)
		switch {
		case err != nil:
			return failed(err)
		case asJSON():
			return writeJSON(command, runs)
		}
		rows := [][]any{{"NAME", "REPOSITORY", "CHANGE", "PHASE", "VERDICT", "OPEN", "AGE"}}
		for i := range runs {
			r := &runs[i]
			rows = append(rows, []any{r.Name, r.Repository, r.Subject, r.Phase, r.Verdict, r.Open, duration.HumanDuration(time.Since(r.Created))})
		}
		return write(command, table(rows))
	}
	return command
}

func showCommand() *cobra.Command {
	var format *choice[report.Format]
	command := onRun("show RUN", "Show a run's tasks and its report", cobra.ExactArgs(1), func(command *cobra.Command, d desk.Desk, name string, _ []string) error {
		r, err := d.Get(command.Context(), name, format.value.ShowsDiff)
		switch {
		case err != nil:
			return err
		case format.value.Name == "json":
			return writeJSON(command, r)
		case format.value.Name == "text":
			if err := write(command, cell(fmt.Sprintf("%s: %s %s. %s: %s", r.Name, r.Repository, r.Subject, r.Phase, r.Message))+"\n\n"+taskGraph(r.Tasks)+"\n"); err != nil {
				return err
			}
		}
		return render(command, format.value, r.Report)
	})
	format = formatFlag(command.Flags())
	return command
}

// taskGraph draws the tasks that run side by side as branches of prepare.
func taskGraph(tasks []v1alpha1.TaskStatus) string {
	rows := [][]any{{"TASK", "STATE", "FILES", "TIME", "CALLS", "TOKENS"}}
	for i, t := range tasks {
		branch, took := "├─ ", ""
		switch {
		case i == 0 || t.Name == string(review.KindFollowUp):
			branch = ""
		case i == len(tasks)-1 || tasks[i+1].Name == string(review.KindFollowUp):
			branch = "└─ "
		}
		if t.Duration != nil {
			took = report.Duration(t.Duration.Duration)
		}
		rows = append(rows, []any{branch + t.Name, t.State, t.Files, took, t.Usage.Calls, report.Number(t.Usage.InputTokens + t.Usage.OutputTokens)})
	}
	return table(rows)
}

func findingsCommand() *cobra.Command {
	var asJSON func() bool
	var all bool
	command := onRun("findings RUN", "List a run's open findings", cobra.ExactArgs(1), func(command *cobra.Command, d desk.Desk, name string, _ []string) error {
		r, err := d.Get(command.Context(), name, false)
		if err != nil {
			return err
		}
		findings := slices.DeleteFunc(r.Report.All(), func(f *review.Judged) bool { return !all && f.State != review.StateOpen })
		if asJSON() {
			return writeJSON(command, append([]*review.Judged{}, findings...))
		}
		rows := [][]any{{"ID", "SEVERITY", "STATE", "FIX", "PLACE", "TITLE"}}
		for _, f := range findings {
			rows = append(rows, []any{f.ID, f.Severity, f.State, map[bool]string{true: "yes"}[f.Replacement != nil], report.CardOf(f).Place, f.Title})
		}
		return write(command, table(rows))
	})
	asJSON = jsonFlag(command.Flags())
	command.Flags().BoolVar(&all, "all", false, "list the fixed, resolved and dismissed ones too")
	return command
}

func logsCommand() *cobra.Command {
	return onRun("logs RUN [TASK]", "Print the logs of a run's Jobs", cobra.RangeArgs(1, 2), func(command *cobra.Command, d desk.Desk, name string, args []string) error {
		cluster, hasJobs := d.(*desk.Cluster)
		if !hasJobs {
			return errors.New("a local review has no Jobs; `assay show` gives its tasks")
		}
		logs, err := cluster.Logs(command.Context(), name, append(args, "")[0])
		if len(logs) == 0 {
			return cmp.Or(err, errors.New("there is no such pod; a Job is deleted an hour after it ends"))
		}
		var out strings.Builder
		for _, pod := range slices.Sorted(maps.Keys(logs)) {
			for line := range strings.Lines(logs[pod]) {
				fmt.Fprintf(&out, "[%s] %s\n", pod, cell(line))
			}
		}
		return write(command, out.String())
	})
}

// chosen returns the findings with those IDs.
func chosen(ctx context.Context, d desk.Desk, name string, ids []string) (*desk.Review, []*review.Judged, error) {
	r, err := d.Get(ctx, name, false)
	findings := make([]*review.Judged, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		findings[i], err = r.Report.Find(ids[i])
	}
	return r, findings, err
}
