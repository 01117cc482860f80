package workerapi

import (
	"assay.dev/assay/internal/knowledge"
	"assay.dev/assay/internal/model"
)

func (c *call) knowledge() (knowledge.Servers, error) {
	vault, spec, err := c.profile()
	if err != nil {
		return nil, err
	}
	return vault.Knowledge(c.request.Context(), spec)
}

func (c *call) getTools() error {
	servers, err := c.knowledge()
	if err != nil {
		return err
	}
	tools, err := servers.Tools(c.request.Context())
	if err != nil {
		return err
	}
	return c.reply(tools)
}

// callTool asks an MCP server, with a token that the pod never sees.
func (c *call) callTool() error {
	var question model.ToolCall
	if err := c.decode(&question); err != nil {
		return err
	}
	servers, err := c.knowledge()
	if err != nil {
		return err
	}
	answer, err := servers.Call(c.request.Context(), question)
	if err != nil {
		return err
	}
	return c.reply(answer)
}
