package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/eval"
	"assay.dev/assay/internal/gateway"
	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/reviewer"
)

type evaluation struct {
	setup        setup
	repositories string
	judge        bool
	score        eval.Score
}

func evalCommand() *cobra.Command {
	var e evaluation
	command := &cobra.Command{
		Use: "eval FILE --repositories DIR", Short: "Score a profile on labelled pull requests, in AACR-Bench's format", Args: cobra.ExactArgs(1), RunE: e.run,
	}
	e.setup.register(command.Flags())
	command.Flags().StringVar(&e.repositories, "repositories", "", "the `DIR` that holds a clone at OWNER/NAME for each pull request to score")
	command.Flags().BoolVar(&e.judge, "judge", false, "also have the profile's verifier judge whether each overlap is the same problem")
	_ = command.MarkFlagRequired("repositories") // it exists
	return command
}

func (e *evaluation) run(command *cobra.Command, args []string) error {
	var samples []eval.Sample
	data, err := os.ReadFile(args[0])
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &samples)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	options, err := modelOptions(desk.Setup(e.setup), "there is no model to score")
	if err != nil {
		return err
	}
	for i := range samples {
		sample := &samples[i]
		options.Dir, options.Change.Base, options.Change.Head = filepath.Join(e.repositories, sample.Repository()), sample.Base, sample.Head
		if _, err := os.Stat(options.Dir); err != nil || sample.Repository() == "" {
			continue
		}
		if err := e.add(command, sample, options); err != nil {
			return failed(fmt.Errorf("%s: %w", sample.URL, err))
		}
	}
	s := &e.score
	rows := [][]any{
		{"Scored", fmt.Sprintf("%d of %d pull requests, %d of them not read in full", s.Samples, len(samples), s.Unread)},
		{"Cost", report.Number(s.Tokens) + " tokens, " + report.Duration(s.Time)}, {"By lines", s.Rates(s.Overlapping)},
	}
	if e.judge {
		rows = append(rows, []any{"By the judge", s.Rates(s.Judged)})
	}
	return write(command, table(rows))
}

func (e *evaluation) add(command *cobra.Command, sample *eval.Sample, options local.Options) error {
	ctx, s := command.Context(), &e.score
	result, err := local.Review(ctx, options)
	if err != nil {
		return err
	}
	if result.Plan() == nil { // the clone lacks its commits, which says nothing of the profile
		complain(command.ErrOrStderr(), fmt.Errorf("leaving out %s: %w", sample.URL, review.Assess(result.State).Failure))
		return nil
	}
	found := report.New(result.State, "")
	overlapping, _ := eval.Matches(sample.Labels, found.Findings, nil) // only a judge can fail
	s.Samples, s.Labels, s.Findings, s.Overlapping = s.Samples+1, s.Labels+len(sample.Labels), s.Findings+len(found.Findings), s.Overlapping+overlapping
	s.Tokens, s.Time = s.Tokens+found.Usage.Tokens(), s.Time+found.Elapsed
	if slices.ContainsFunc(found.Files, func(f report.File) bool { return f.State == review.FileFailed }) {
		s.Unread++
	}
	if !e.judge {
		return nil
	}
	session := gateway.New(nil).Session("", options.Endpoints, gateway.NewAccount(gateway.FixedBank(options.Settings.Budget)))
	judged, err := eval.Matches(sample.Labels, found.Findings, func(label *eval.Label, f *review.Finding) (bool, error) {
		return reviewer.SameProblem(ctx, session, options.Settings.Verifier, label.Note, f.Title+". "+f.Body)
	})
	s.Judged += judged
	return err
}
