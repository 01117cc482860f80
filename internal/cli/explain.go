package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/reviewer"
)

func explainCommand() *cobra.Command {
	var model setup
	command := onRun("explain RUN ID [QUESTION]", "Show a finding in full, or ask a model about it", cobra.MinimumNArgs(2),
		func(command *cobra.Command, d desk.Desk, name string, args []string) error {
			r, findings, err := chosen(command.Context(), d, name, args[:1])
			if err != nil {
				return err
			}
			text := report.Detail(displayOf(command.OutOrStdout()), findings...)
			if question := strings.Join(args[1:], " "); question != "" {
				answer, err := ask(command.Context(), cmp.Or(desk.Setup(model), r.Request.Setup), question, r.Report.Summaries, *findings[0])
				if err != nil {
					return err
				}
				text += "\n" + report.Printable(answer) + "\n"
			}
			return write(command, text)
		})
	model.register(command.Flags())
	return command
}

func ask(ctx context.Context, model desk.Setup, question string, summaries []string, f review.Judged) (string, error) {
	options, err := modelOptions(model, "a question needs a model")
	if err != nil {
		return "", err
	}
	budget := gateway.FixedBank(min(options.Settings.Budget, reviewer.ExplainTokens))
	return reviewer.Explain(ctx, gateway.New(nil).Session("", options.Endpoints, gateway.NewAccount(budget)), options.Settings.Reviewer, question, summaries, []review.Judged{f})
}
