package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {

			return write(command, fmt.Sprintf("assay %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
		},
	}
}

// release is set by the linker, in a packaged build.
var release string

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, build.Main.Version)
	}
	return cmp.Or(release, "(unknown)")
}
