package main

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"assay.dev/assay/test/fakemodel"
)

// patience is for a loaded machine; nothing here waits that long when it works.
const patience = time.Minute

// terminal returns a real terminal, and what has been written to it.
func (l *laptop) terminal() (*os.File, *gbytes.Buffer) {
	controller, terminal, err := pty.Open()
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect(pty.Setsize(terminal, &pty.Winsize{Rows: 24, Cols: 60})).To(Succeed())
	l.t.Cleanup(func() { _, _ = terminal.Close(), controller.Close() })
	screen := gbytes.NewBuffer()
	go func() { _, _ = io.Copy(screen, controller) }()
	return terminal, screen
}

func TestProgressShowsOnATerminalAndLeavesStdoutClean(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{offByOne, {Task: fakemodel.Verify, Hold: "verifier"}}})
	l.commit("cart/total.go", brokenCart)
	terminal, screen := l.terminal()
	stdout := gbytes.NewBuffer()
	command := l.command("review", "--base", "main", "--model", "openai/fake", "--model-url", l.url)
	command.Stdout, command.Stderr = stdout, terminal
	l.Expect(command.Start()).To(Succeed())
	l.Eventually(screen, patience).Should(gbytes.Say(`0/1 slice · 0/1 file · [1-9][\d,]* tokens`))
	l.model.Release("verifier")
	l.Expect(command.Wait()).To(MatchError("exit status 3"))
	l.Eventually(screen.Contents, patience).Should(HaveSuffix("\r\x1b[K"))
	l.Expect(string(stdout.Contents())).To(And(HavePrefix("! Needs a human"), Not(ContainSubstring("\x1b"))))
}

func TestATerminalGetsColourUnlessAskedNotTo(t *testing.T) {
	for variable, coloured := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		t.Run(variable, func(t *testing.T) {
			l := newLaptop(t, fakemodel.Config{})
			l.env = append(l.env, variable)
			terminal, screen := l.terminal()
			command := l.command("review", "--base", "main")
			command.Stdout = terminal
			l.Expect(command.Run()).To(Succeed())
			l.Eventually(screen, patience).Should(gbytes.Say("Merge ready"))
			l.Expect(screen.Contents()[0] == '\x1b').To(Equal(coloured))
		})
	}
}

func TestAnInterruptStopsTheReviewAndCleansUp(t *testing.T) {
	l := newLaptop(t, fakemodel.Config{Rules: []fakemodel.Rule{{Hold: "never"}}})
	l.repo.Write("cart/total.go", brokenCart)
	command := l.command("review", "--base", "main", "--model", "openai/fake", "--model-url", l.url)
	l.Expect(command.Start()).To(Succeed())
	l.Eventually(l.model.Requests, patience).Should(HaveLen(1))
	l.Expect(command.Process.Signal(os.Interrupt)).To(Succeed())
	l.Expect(command.Wait()).To(MatchError("exit status 130"))
	l.Expect(os.ReadDir(l.tmp)).To(BeEmpty())
}
