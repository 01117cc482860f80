package checks

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"assay.dev/assay/internal/rules"
)

var (
	// commentedJSON names files whose readers allow comments and trailing commas.
	commentedJSON = regexp.MustCompile(`(?i)\.(jsonc|code-workspace)$|(^|/)\.(vscode|devcontainer|zed|config/zed)/|(^|/)[^/]*([tj]sconfig|appsettings)[^/]*(/[^/]+)?$|rc(\.[\w-]+)?\.json$|` +
		`(^|[/.])(devcontainer|launch|launchSettings|tasks|settings|keybindings|deno|biome|turbo|nx|rush|project|angular|tslint|typedoc|api-extractor|cspell|renovate|wrangler|pyrightconfig|language-configuration|markdownlint|global|pages|[\w-]*theme)\.json$`)
	// strictJSON names files whose readers allow nothing but JSON.
	strictJSON = regexp.MustCompile(`(^|/)(package(-lock)?\.json|composer\.json|[^/]*\.ipynb)$`)
	// looseValue is a value that a build fills in, or that only Python or JSON5 reads.
	looseValue  = regexp.MustCompile(`(^|[:=\[,])\s*([$%@]|<\w|__\w|\.\.\.|-?(NaN|Infinity)\b|(ObjectId|ISODate|Number\w+)\()`)
	jsonComment = regexp.MustCompile(`(?m)(^|[\s,{\[])/[/*]`)
)

func parseJSON(name, text string) *syntaxError {
	problem := strictJSONError(text)
	if problem == nil || strictJSON.MatchString(name) {
		return problem
	}
	_, err := standardJSON(text)
	switch commented := commentedJSON.MatchString(name); {
	case err == nil && commented:
		return nil
	case err == nil:
		// Comments are written on purpose, for a reader that allows them. A stray comma is a slip.
		problem.dialect = jsonComment.MatchString(text)
	case commented || jsonComment.MatchString(lineAt(text, problem.line)):
		problem = commentedJSONError(err)
		problem.dialect = !commented || looseValue.MatchString(lineAt(text, problem.line)) || onlyComments(text)
	default:
		problem.dialect = looseValue.MatchString(lineAt(text, problem.line)) || jsonStream(text)
	}
	return problem
}

// standardJSON blanks comments and trailing commas, and keeps every offset.
func standardJSON(text string) ([]byte, error) {
	return hujson.Standardize([]byte(text + "\n"))
}

func strictJSONError(text string) *syntaxError {
	problem, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !ok {
		return nil
	}
	return &syntaxError{line: lineOfOffset(text, int(problem.Offset)-1), message: problem.Error()}
}

func commentedJSONError(err error) *syntaxError {
	problem := &syntaxError{message: err.Error()}
	if cause := errors.Unwrap(err); cause != nil {
		problem.message = cause.Error()
	}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &problem.line) // without a line, the finding is on the first
	return problem
}

func onlyComments(text string) bool {
	_, err := standardJSON(text + "\n{}")
	return err == nil
}

// jsonStream reports whether a text is several values, as logs and exports often are.
func jsonStream(text string) bool {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

func parseJSONLines(_, text string) *syntaxError {
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		if problem := strictJSONError(line); problem != nil {
			problem.line, problem.dialect = number, jsonStream(text) || looseValue.MatchString(line) || jsonComment.MatchString(line)
			return problem
		}
	}
	return nil
}

var (
	// otherYAML is what the parser refuses although YAML 1.2 allows it, or another file may supply it.
	otherYAML = regexp.MustCompile(`incompatible YAML document|unknown anchor|undefined tag handle|control characters|invalid Unicode character escape`)
	// looseYAML is a tab before a comment or on a blank line, an anchor with an unusual name, a
	// placeholder or a question mark inside brackets, or a line for a preprocessor.
	looseYAML = regexp.MustCompile(`(?m)^ *\t\s*(#.*)?$|(^|\s)&[\w-]+[^\w\s,\]}-]\S*(\s|$)|[:-] +[\[{][^"'\n]*(\$\{|\?)|^\s*(\$\{?\w+\}?|#(if|set|foreach)\b.*)$`)
)

func parseYAML(_, text string) *syntaxError {
	_, err := yamlDocuments(text)
	if err == nil {
		return nil
	}
	line, message := rules.YAMLError(err)
	// The parser names the line of the fault, or the one before it.
	near := lineAt(text, line) + lineAt(text, line+1)
	return &syntaxError{line: line, message: message, dialect: otherYAML.MatchString(message) || looseYAML.MatchString(strings.TrimSuffix(near, "\n"))}
}

// yamlDocuments resolves no tag, so CloudFormation's !Ref and GitLab's !reference are fine.
func yamlDocuments(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		}
		documents = append(documents, document)
	}
}

func parseTOML(_, text string) *syntaxError {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if err == nil {
		return nil
	}
	problem := &syntaxError{message: strings.TrimPrefix(err.Error(), "toml: ")}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		problem.line, _ = located.Position()
	}
	problem.dialect = looseValue.MatchString(lineAt(text, problem.line))
	return problem
}
