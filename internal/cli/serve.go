package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"assay.dev/assay/internal/desk"
	"assay.dev/assay/internal/mcp"
	"assay.dev/assay/internal/web"
)

func uiCommand() *cobra.Command {
	var address string
	var behindProxy bool
	command := &cobra.Command{Use: "ui", Short: "Serve a page for reading and acting on reviews", Args: cobra.NoArgs}
	p := placeFlags(command)
	p.allFlag(command)
	command.Flags().StringVar(&address, "listen", "127.0.0.1:0", "the `ADDRESS` to listen on")
	command.Flags().BoolVar(&behindProxy, "behind-proxy", false, "act with the token that a login proxy sends for each user, and with no other rights")
	command.RunE = func(command *cobra.Command, _ []string) error {
		listener, err := new(net.ListenConfig).Listen(command.Context(), "tcp", address)
		if err != nil {
			return failed(err)
		}
		defer listener.Close()
		page := "http://" + listener.Addr().String() + "/"
		if behindProxy {
			return p.serveTeam(command, listener, page)
		}
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			return errors.New("the page acts with your own rights, so it listens only on loopback; for a team, use --behind-proxy")
		}
		d, err := p.open("")
		if err != nil {
			return failed(err)
		}
		if laptop, isLocal := d.(*desk.Laptop); isLocal {
			defer laptop.Close()
		}
		key := rand.Text()
		return serve(command, listener, page+"?key="+key, web.ForOne(d, key))
	}
	return command
}

func (p *place) serveTeam(command *cobra.Command, listener net.Listener, page string) error {
	config, namespace, err := p.config()
	if err != nil {
		return failed(err)
	}
	return serve(command, listener, page, web.ForTeam(func(token string) (desk.Desk, error) {
		theirs := rest.AnonymousClientConfig(config)
		theirs.BearerToken = token
		return desk.NewCluster(theirs, namespace, p.all)
	}))
}

func serve(command *cobra.Command, listener net.Listener, page string, handler http.Handler) error {
	if err := write(command, "Open "+page+"\n"); err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(command.Context(), func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return failed(err)
	}
	return nil
}

func mcpCommand() *cobra.Command {
	var inCluster bool
	var options mcp.Options
	command := &cobra.Command{Use: "mcp", Short: "Serve reviews to a coding agent, over MCP on stdio", Args: cobra.NoArgs}
	p := clusterFlags(command)
	(*setup)(&options.Setup).register(command.Flags())
	command.Flags().BoolVar(&inCluster, "cluster", false, "review in the kubeconfig's cluster, and not on this machine")
	command.Flags().BoolVar(&options.MayDecide, "allow-decisions", false, "let the agent approve, and close findings that bear on the verdict")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if options.Version = version(); inCluster {
			if options.Setup != (desk.Setup{}) {
				return errors.New("with --cluster, the cluster's profile names the model")
			}
			options.Desk, err = p.cluster()
		} else {
			var laptop *desk.Laptop
			if laptop, _, err = openLaptop(); err == nil {
				defer laptop.Close()
			}
			options.Desk, options.Setup = laptop, absolute(desk.Request{Setup: options.Setup}).Setup
		}
		if err != nil {
			return failed(err)
		}
		if err := mcp.NewServer(options).Run(command.Context(), &sdk.StdioTransport{}); command.Context().Err() == nil {
			return failed(err)
		}
		return nil
	}
	return command
}
