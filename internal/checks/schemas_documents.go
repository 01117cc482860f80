package checks

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

// dataDocument is one document of a JSON, YAML or TOML file, as a validator takes it.
type dataDocument struct {
	value any
	// node knows the lines. It is nil for TOML, and for JSON that is not also YAML.
	node *yaml.Node
}

func dataDocuments(name, text string) ([]dataDocument, error) {
	if nesting(text) > maxNesting {
		return nil, errors.New("brackets are nested too deeply")
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".toml":
		var value map[string]any
		if err := toml.Unmarshal([]byte(text), &value); err != nil {
			return nil, err
		}
		document, err := asJSON(value, nil)
		return []dataDocument{document}, err
	case ".json", ".jsonc":
		return jsonData(text)
	default:
		return yamlData(text)
	}
}

func jsonData(text string) ([]dataDocument, error) {
	standard, err := standardJSON(text)
	if err != nil {
		return nil, err
	}
	var document dataDocument
	if nodes, _ := yamlDocuments(strings.ReplaceAll(string(standard), "\t", " ")); len(nodes) == 1 {
		document.node = nodes[0].Content[0]
	}
	document.value, err = jsonschema.UnmarshalJSON(bytes.NewReader(standard))
	return []dataDocument{document}, err
}

func yamlData(text string) ([]dataDocument, error) {
	nodes, err := yamlDocuments(text)
	if err != nil {
		return nil, err
	}
	var documents []dataDocument
	for _, node := range nodes {
		keepAsText(node)
		var value any
		if err := node.Decode(&value); err != nil {
			return nil, err
		}
		if value == nil {
			continue
		}
		document, err := asJSON(value, node.Content[0])
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// keepAsText keeps dates and keys as they were written, since JSON has only strings for them.
func keepAsText(node *yaml.Node) {
	for i, child := range node.Content {
		key := node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!merge"
		if child.Kind == yaml.ScalarNode && (key || child.Tag == "!!timestamp") {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}

func asJSON(value any, node *yaml.Node) (dataDocument, error) {
	data, err := json.Marshal(value)
	if err == nil {
		value, err = jsonschema.UnmarshalJSON(bytes.NewReader(data))
	}
	return dataDocument{value: value, node: node}, err
}

// lineOf follows a path of keys and indexes as far as it leads. It is 0 if lines are not known.
func (d dataDocument) lineOf(steps []string) int {
	if d.node == nil {
		return 0
	}
	node, line := d.node, d.node.Line
	for _, step := range steps {
		var next *yaml.Node
		for i, child := range node.Content {
			switch {
			case node.Kind == yaml.SequenceNode && strconv.Itoa(i) == step:
				next, line = child, child.Line
			case node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == step:
				next, line = node.Content[i+1], child.Line
			}
		}
		if node = next; node == nil {
			break
		}
	}
	return line
}
