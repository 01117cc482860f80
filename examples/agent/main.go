// Command agent is a small agent for Assay: it asks the model about each added line
// that calls panic. docs/tasks.md has the contract that it follows.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

type evidence struct {
	Documents []struct {
		Path  string
		Hunks []struct {
			Lines []struct {
				Old, New int
				Text     string
			}
		}
	}
}

type object = map[string]any

func main() {
	if err := run(context.Background(), os.Getenv("ASSAY_WORKSPACE")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, workspace string) error {
	var change evidence
	data, err := os.ReadFile(filepath.Join(workspace, "inputs", "evidence.json"))
	if err == nil {
		err = json.Unmarshal(data, &change)
	}
	if err != nil {
		return err
	}
	findings := []object{}
	for _, document := range change.Documents {
		for _, hunk := range document.Hunks {
			for _, line := range hunk.Lines {
				if line.Old != 0 || !strings.Contains(line.Text, "panic(") {
					continue
				}
				advice, err := ask(ctx, "In two sentences, how could this line return an error in place of panicking?\n"+line.Text)
				if err != nil {
					return err
				}
				findings = append(findings, object{
					"path": document.Path, "line": line.New, "quote": line.Text, "severity": "Warning", "scale": "P2",
					"category": "Correctness", "title": "A panic takes the whole service down", "body": advice,
				})
			}
		}
	}
	if data, err = json.Marshal(object{"version": 1, "findings": findings}); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(workspace, "out", "result.json"), data, 0o600)
}

// ask calls the profile's model through Assay's gateway, as any OpenAI SDK would.
func ask(ctx context.Context, question string) (string, error) {
	body, err := json.Marshal(object{"messages": []object{{"role": "user", "content": question}}})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var answer struct {
		Choices []struct{ Message struct{ Content string } }
		Error   struct{ Message string }
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || len(answer.Choices) == 0 {
		return "", errors.Join(err, errors.New(answer.Error.Message))
	}
	return answer.Choices[0].Message.Content, nil
}
