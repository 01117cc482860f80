package harness

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Server is a program that listens. It outlives its caller unless it is stopped.
type Server struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// Listen opens a free port that pods can reach.
func (c *Cluster) Listen(ctx context.Context) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(c.HostIP, "0"))
}

// FreeAddress returns an address that pods can reach, and on which nothing listens.
func (c *Cluster) FreeAddress(ctx context.Context) (*net.TCPAddr, error) {
	listener, err := c.Listen(ctx)
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

// Command prepares a program that sees nothing of the developer's environment.
func Command(ctx context.Context, home, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	return cmd
}

// Serve starts a program in dir, where it logs, and returns once it listens on address.
func Serve(ctx context.Context, dir string, address net.Addr, program string, args ...string) (*Server, error) {
	log, err := os.Create(filepath.Join(dir, filepath.Base(program)+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &Server{cmd: Command(context.WithoutCancel(ctx), dir, program, args...), exited: make(chan struct{})}
	s.cmd.Stdout, s.cmd.Stderr, s.cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setsid: true}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = s.cmd.Wait() // ProcessState has the outcome
		close(s.exited)
	}()
	if err := s.awaitListening(ctx, address); err != nil {
		s.Stop()
		text, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("starting %s: %w\n%s", program, err, text)
	}
	return s, nil
}

func (s *Server) awaitListening(ctx context.Context, address net.Addr) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, Patience, true, func(ctx context.Context) (bool, error) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.String()); err == nil {
			return true, conn.Close()
		}
		select {
		case <-s.exited:
			return false, fmt.Errorf("it ended with %s", s.cmd.ProcessState)
		default:
			return false, nil
		}
	})
}

// Stop ends the program and its children.
func (s *Server) Stop() {
	_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // it fails only if they have all ended
	<-s.exited
}
