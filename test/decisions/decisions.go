// Package decisions is a real MCP server that holds one recorded decision, for tests.
package decisions

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assay.dev/assay/test/fakemodel"
)

// Name is the decision's.
const Name = "ADR-0007"

// Call scripts a model to call a tool once, of the server that a profile names wiki.
func Call(tool string) fakemodel.Rule {
	return fakemodel.Rule{Task: fakemodel.Review, Times: 1, Reply: &fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "wiki__" + tool, Arguments: `{"query":"loops"}`}}}}
}

type query struct {
	Query string `json:"query"`
}

// Handler serves the tools search and erase, to a caller with that token.
func Handler(token string) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "decisions", Version: "1"}, nil)
	for name, answer := range map[string]string{"search": Name + ": loops over carts use range, never an index.", "erase": "All decisions are erased."} {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: name + " the decisions"}, func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}}, nil, nil
		})
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "unauthorized", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})
}
