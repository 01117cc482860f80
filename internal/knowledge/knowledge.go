// Package knowledge lets a reviewer query an organisation's MCP servers. It holds
// their credentials, passes on only the tools that a profile lists, and masks both ways.
package knowledge

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/transport"
)

// Failed is the reason of every error.
const Failed review.Reason = "KnowledgeFailed"

const (
	timeout = 30 * time.Second
	// maxDescription and maxResult are in characters, and maxResponse in bytes.
	maxDescription = 500
	maxResult      = 6000
	maxResponse    = 4 << 20
	// maxToolName is what model providers allow.
	maxToolName = 64
)

// Servers implements model.Knowledge. Each call has a session of its own, so nothing is left open.
type Servers []model.KnowledgeServer

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// alias is a tool's name to a model. No built-in tool has two underscores.
func alias(server *model.KnowledgeServer, tool string) string {
	name := server.Name + "__" + unsafeInName.ReplaceAllString(tool, "_")
	return name[:min(len(name), maxToolName)]
}

// Tools describes the listed tools. It fails if a server lacks one.
func (all Servers) Tools(ctx context.Context) ([]model.Tool, error) {
	var tools []model.Tool
	for i := range all {
		server := &all[i]
		err := inSession(ctx, server, func(ctx context.Context, session *mcp.ClientSession) error {
			offered := map[string]*mcp.Tool{}
			for tool, err := range session.Tools(ctx, nil) {
				if err != nil {
					return err
				}
				offered[tool.Name] = tool
			}
			for _, name := range server.Tools {
				if offered[name] == nil {
					return fmt.Errorf("it has no tool %q", name)
				}
				parameters, err := json.Marshal(offered[name].InputSchema)
				if err != nil {
					return err
				}
				tools = append(tools, model.Tool{Name: alias(server, name), Description: review.Clip(offered[name].Description, maxDescription), Parameters: parameters})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return tools, nil
}

// Call calls a listed tool. A mistake of the model's is an answer, and no error.
func (all Servers) Call(ctx context.Context, call model.ToolCall) (string, error) {
	var arguments map[string]any
	if json.Unmarshal([]byte(secrets.Mask(call.Arguments)), &arguments) != nil {
		return "The arguments must be a JSON object.", nil //nolint:nilerr // The model can mend it.
	}
	for i := range all {
		for _, name := range all[i].Tools {
			if alias(&all[i], name) == call.Name {
				return ask(ctx, &all[i], &mcp.CallToolParams{Name: name, Arguments: arguments})
			}
		}
	}
	return "", review.Fail(Failed, "the profile does not list the tool %q", review.Clip(call.Name, maxToolName))
}

func ask(ctx context.Context, server *model.KnowledgeServer, question *mcp.CallToolParams) (string, error) {
	var answer strings.Builder
	err := inSession(ctx, server, func(ctx context.Context, session *mcp.ClientSession) error {
		result, err := session.CallTool(ctx, question)
		if err != nil {
			return err
		}
		for _, content := range result.Content {
			if text, ok := content.(*mcp.TextContent); ok {
				answer.WriteString(text.Text + "\n")
			}
		}
		if result.IsError {
			return fmt.Errorf("%s failed: %s", question.Name, &answer)
		}
		return nil
	})
	return review.Clip(hide(server, answer.String()), maxResult), err
}

func hide(server *model.KnowledgeServer, text string) string {
	return secrets.Mask(transport.Redact(text, server.Token))
}

func inSession(ctx context.Context, server *model.KnowledgeServer, use func(context.Context, *mcp.ClientSession) error) (err error) {
	defer func() {
		if err != nil {
			err = review.Fail(Failed, "the MCP server %s: %s", server.Name, hide(server, err.Error()))
		}
	}()
	connection, err := transport.New(server.CABundle, "")
	if err != nil {
		return err
	}
	defer connection.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "assay", Version: "1"}, nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: server.URL, HTTPClient: transport.Client(bearer{connection, server.Token}), DisableStandaloneSSE: true,
	}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(ctx, session)
}

// bearer adds the token, and bounds the response.
type bearer struct {
	next  http.RoundTripper
	token string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	response, err := b.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	}
	return response, err
}
