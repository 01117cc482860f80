package program

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
)

// diagnostic is one thing that a linter says, in any format.
type diagnostic struct {
	path                 string
	start, end           int
	level, rule, message string
}

type format struct {
	parse func(output []byte) ([]diagnostic, error)
	// compares is true if the tool itself compares head and base, so all that it says is about the change.
	compares bool
}

var formats = map[string]format{
	"SARIF":      {parse: parseSARIF},
	"RDJSON":     {parse: parseRDJSON},
	"Checkstyle": {parse: parseCheckstyle},
	"Buf":        {parse: parseBuf, compares: true},
}

func parseSARIF(output []byte) ([]diagnostic, error) {
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID                   string
						DefaultConfiguration struct{ Level string }
					}
				}
			}
			Results []struct {
				RuleID, Level, Kind string
				Message             struct{ Text string }
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine, EndLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal(output, &log); err != nil || log.Runs == nil {
		return nil, cmp.Or(err, errors.New("it has no runs"))
	}
	var all []diagnostic
	for _, run := range log.Runs {
		levels := map[string]string{}
		for _, rule := range run.Tool.Driver.Rules {
			levels[rule.ID] = rule.DefaultConfiguration.Level
		}
		for _, result := range run.Results {
			if len(result.Locations) == 0 || cmp.Or(result.Kind, "fail") != "fail" {
				continue
			}
			at := result.Locations[0].PhysicalLocation
			d := diagnostic{at.ArtifactLocation.URI, at.Region.StartLine, at.Region.EndLine, cmp.Or(result.Level, levels[result.RuleID]), result.RuleID, result.Message.Text}
			if uri, err := url.Parse(d.path); err == nil {
				d.path = uri.Path
			}
			all = append(all, d)
		}
	}
	return all, nil
}

type rdDiagnostic struct {
	Message, Severity string
	Code              struct{ Value string }
	Location          struct {
		Path  string
		Range struct{ Start, End struct{ Line int } }
	}
}

// parseRDJSON reads rdjson, and rdjsonl too.
func parseRDJSON(output []byte) ([]diagnostic, error) {
	documents, err := decodeAll[struct {
		rdDiagnostic
		Source      json.RawMessage
		Diagnostics []rdDiagnostic
	}](output)
	var all []diagnostic
	for _, document := range documents {
		if document.Message != "" {
			document.Diagnostics = append(document.Diagnostics, document.rdDiagnostic)
		} else if document.Diagnostics == nil && document.Source == nil {
			return nil, errors.New("it has no diagnostics")
		}
		for _, d := range document.Diagnostics {
			at := d.Location
			all = append(all, diagnostic{at.Path, at.Range.Start.Line, at.Range.End.Line, cmp.Or(d.Severity, document.Severity), d.Code.Value, d.Message})
		}
	}
	return all, err
}

func parseCheckstyle(output []byte) ([]diagnostic, error) {
	var report struct {
		XMLName xml.Name `xml:"checkstyle"`
		Files   []struct {
			Name   string `xml:"name,attr"`
			Errors []struct {
				Line     int    `xml:"line,attr"`
				Severity string `xml:"severity,attr"`
				Source   string `xml:"source,attr"`
				Message  string `xml:"message,attr"`
			} `xml:"error"`
		} `xml:"file"`
	}
	err := xml.Unmarshal(output, &report)
	var all []diagnostic
	for _, file := range report.Files {
		for _, e := range file.Errors {
			all = append(all, diagnostic{file.Name, e.Line, e.Line, e.Severity, e.Source, e.Message})
		}
	}
	return all, err
}

func parseBuf(output []byte) ([]diagnostic, error) {
	annotations, err := decodeAll[struct {
		Path, Type, Message string
		Line                int `json:"start_line"`
	}](output)
	var all []diagnostic
	for _, a := range annotations {
		if a.Message == "" {
			return nil, errors.New("an annotation has no message")
		}
		all = append(all, diagnostic{a.Path, a.Line, a.Line, "error", a.Type, a.Message})
	}
	return all, err
}

func decodeAll[T any](output []byte) ([]T, error) {
	var all []T
	for decoder := json.NewDecoder(bytes.NewReader(output)); ; {
		var value T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
}
