package rules

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxBytes is the size of the largest file that Parse reads.
const MaxBytes = 256 << 10

// Problem is one thing that is wrong with a rules file.
type Problem struct {
	Line int
	// Field is a path such as deny[0].pattern. It is empty for the file as a whole.
	Field   string
	Message string
}

// Problems is the error of Parse, ordered by line.
type Problems []Problem

// Error has one line for each problem: "file:line: field: message".
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		if p.Field != "" {
			p.Message = p.Field + ": " + p.Message
		}
		lines[i] = fmt.Sprintf("%s:%d: %s", FileName, p.Line, p.Message)
	}
	return strings.Join(lines, "\n")
}

// Parse reads the file. An empty one gives the defaults. Its error is always Problems.
func Parse(data []byte) (*Rules, error) {
	if len(data) > MaxBytes {
		return nil, Problems{{Line: 1, Message: fmt.Sprintf("the file is larger than %d KiB; shorten it", MaxBytes>>10)}}
	}
	root, problems := soleDocument(data)
	if root == nil && problems == nil {
		return &Rules{}, nil
	}
	if problems == nil {
		problems = validate(root)
	}
	if problems != nil {
		slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		return nil, problems
	}
	rules := new(Rules)
	if err := root.Decode(&rules.file); err != nil {
		return nil, notYAML(err)
	}
	return rules, nil
}

// soleDocument returns nil for a file with no content.
func soleDocument(data []byte) (*yaml.Node, Problems) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, notYAML(err)
		case empty(document.Content[0]):
		case root != nil:
			return nil, Problems{{Line: document.Line, Message: "a second document starts here; remove the --- line"}}
		default:
			root = document.Content[0]
		}
	}
}

func notYAML(err error) Problems {
	line, message := YAMLError(err)
	return Problems{{Line: max(line, 1), Message: "not valid YAML: " + message +
		" (indent with spaces, and put single quotes around a value that starts with * or !, or holds \\ or a colon)"}}
}

var yamlLine = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

// YAMLError takes apart an error of the YAML parser. The line is 0 if it names none.
func YAMLError(err error) (line int, message string) {
	parts := yamlLine.FindStringSubmatch(err.Error())
	if parts == nil {
		return 0, err.Error()
	}
	line, _ = strconv.Atoi(parts[1]) // no number gives 0
	return line, parts[2]
}
