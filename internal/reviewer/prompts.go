package reviewer

import (
	"bytes"
	"embed"
	"encoding/json"
	"strings"
	"text/template"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
)

//go:embed prompts
var prompts embed.FS

// A role is a job for a model: its instructions and the shape of its answer.
type role struct {
	system string
	schema *model.Schema
	// key is the field that tells an answer from any other JSON object.
	key string
}

var (
	mergeRole   = loadRole("merge", "duplicates")
	explainRole = loadRole("explain", "explanation")
	judgeRole   = loadRole("judge", "same")
	verifyRole  = loadRole("verify", "outcome")
	groupRole   = loadRole("group", "groups")

	toolDefinitions = loadTools()
	toolTokens      = review.EstimateTokens(len(compactJSON("tools")))
	reformatPrompt  = string(must(prompts.ReadFile("prompts/reformat.txt")))
	templates       = template.Must(template.New("").
			Funcs(template.FuncMap{"quote": literal, "join": strings.Join}).
			ParseFS(prompts, "prompts/*.tmpl"))
)

// extras say what a review is shown beside the diff. Each adds to the instructions
// and to the answer, so a review without it does not pay for it.
type extras struct{ Checklists, Knowledge, Roster, Spec, Alerts bool }

// Basis reports whether a finding can cite anything.
func (e extras) Basis() bool { return e.Checklists || e.Knowledge }

func reviewRole(e extras) role {
	return role{
		system: string(must(prompts.ReadFile("prompts/review.txt"))) + fill("extras.tmpl", e),
		schema: &model.Schema{Name: "review", Definition: compact([]byte(fill("review.schema.tmpl", e)))},
		key:    "findings",
	}
}

func fill(name string, data any) string {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return must(out.String(), err)
}

// with adds the operator's and the repository's wishes after the instructions,
// which every run shares.
func (r role) with(instructions, language string) role {
	if language != "" {
		r.system += "\nWrite prose in this language, leaving keys, listed values and quotes as they are: " + literal(language) + "\n"
	}
	if instructions != "" {
		r.system += "\nThis team also asks:\n" + instructions + "\n"
	}
	return r
}

func loadRole(name, key string) role {
	return role{
		system: string(must(prompts.ReadFile("prompts/" + name + ".txt"))),
		schema: &model.Schema{Name: name, Definition: compactJSON(name)},
		key:    key,
	}
}

func loadTools() []model.Tool {
	var tools []model.Tool
	err := json.Unmarshal(compactJSON("tools"), &tools)
	return must(tools, err)
}

func compactJSON(name string) []byte {
	return compact(must(prompts.ReadFile("prompts/" + name + ".json")))
}

func compact(text []byte) []byte {
	var out bytes.Buffer
	err := json.Compact(&out, text)
	return must(out.Bytes(), err)
}

// must is for what cannot fail in a binary whose tests have passed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
