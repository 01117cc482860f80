package report

import (
	"encoding/json"
	"strings"
)

func renderJSON(r *Report, _ Display) (string, error) { return JSON(r) }

// JSON writes a value so that a terminal may show it.
func JSON(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	// The encoder lets C1 controls and bidi overrides through. Printable spells
	// them as JSON does, so a program still reads the exact text.
	return Printable(out.String()), err
}
