package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"assay.dev/assay/internal/local"
	"assay.dev/assay/internal/report"
	"assay.dev/assay/internal/review"
)

// columns returns a terminal's width, or 0 if that is unknown or w is no terminal.
func columns(w io.Writer) (width int, terminal bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return max(width, 0), err == nil
}

// canRedraw reports whether w is a terminal that follows escape sequences.
func canRedraw(w io.Writer) bool {
	_, terminal := columns(w)
	return terminal && os.Getenv("TERM") != "dumb"
}

func displayOf(w io.Writer) report.Display {
	width, _ := columns(w)
	return report.Display{Width: width, Color: canRedraw(w) && os.Getenv("NO_COLOR") == ""}
}

const eraseLine = "\r\x1b[K"

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// progressLine redraws one line of a terminal, and leaves nothing behind.
type progressLine struct {
	out    io.Writer
	frames int
}

func (l *progressLine) show(p local.Progress) {
	line := string(spinner[l.frames%len(spinner)]) + " " + describe(p)
	// A line that wrapped could not be erased.
	if width, _ := columns(l.out); width > 1 {
		line = review.Clip(line, width-1)
	}
	l.frames++
	_, _ = io.WriteString(l.out, eraseLine+line)
}

func (l *progressLine) clear() {
	if l.frames > 0 {
		_, _ = io.WriteString(l.out, eraseLine)
	}
}

func describe(p local.Progress) string {
	facts := []string{"Running the checks"}
	if p.Slices > 0 {
		facts = []string{
			fmt.Sprintf("Reviewing: %d/%s", p.SlicesDone, review.Count(p.Slices, "slice")),
			fmt.Sprintf("%d/%s", p.FilesDone, review.Count(p.Files, "file")),
			report.Number(p.Usage.Tokens()) + " tokens",
		}
	}
	return strings.Join(append(facts, report.Duration(p.Elapsed)), " · ")
}
