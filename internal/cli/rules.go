package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/rules"
)

func rulesCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE]",
		Short: "Check a rules file, by default this checkout's " + rules.FileName,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			path := filepath.Join(checkoutRoot(), rules.FileName)
			if len(args) > 0 {
				path = args[0]
			}
			data, err := readUpTo(path, rules.MaxBytes+1)
			if err != nil {
				return failed(err)
			}
			if _, err := rules.Parse(data); err != nil {
				command.PrintErr(report.Printable(inFile(path, err)))
				return &exitError{status: exitFailed}
			}
			return write(command, report.Printable(path)+" is valid.\n")
		},
	}
}

func rulesSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + rules.FileName,
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return write(command, string(rules.Schema)) },
	}
}

// inFile starts each problem with the file's real path, so that editors can jump to it.
func inFile(path string, problems error) string {
	var out strings.Builder
	for line := range strings.Lines(problems.Error() + "\n") {
		if rest, ok := strings.CutPrefix(line, rules.FileName); ok {
			line = path + rest
		}
		out.WriteString(line)
	}
	return out.String()
}

// checkoutRoot is the nearest directory upward that holds .git, or else this one.
func checkoutRoot() string {
	for dir := "."; ; dir = filepath.Join(dir, "..") {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if absolute, err := filepath.Abs(dir); err != nil || absolute == filepath.Dir(absolute) {
			return "."
		}
	}
}
