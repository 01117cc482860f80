package reviewer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay.dev/assay/internal/model"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Bounds on tools. Every result is paid for again in each later call.
const (
	maxCallsPerStep = 4
	maxResult       = 6000 // characters
	maxReadLines    = 100
	maxMatches      = 30
	maxDefinitions  = 3
)

// toolbox answers a model's questions about the head. It holds only masked text
// in memory, so no path that a model names can reach a disk.
type toolbox struct {
	documents []review.Document
	snapshot  func() (task.Snapshot, error)
	outline   func(path, text string) []review.Declaration
	library   *library
}

func (t *toolbox) answer(ctx context.Context, call model.ToolCall) string {
	if slices.ContainsFunc(t.library.definitions(), func(tool model.Tool) bool { return tool.Name == call.Name }) {
		return t.library.ask(ctx, call)
	}
	return t.run(call)
}

// run never fails: a model can act on being told what went wrong.
func (t *toolbox) run(call model.ToolCall) string {
	arguments, _ := decodeObject(call.Arguments)
	path, text, name := arguments.text("path"), arguments.text("text"), arguments.text("name")
	result := "Call read with a path and a line, search with a text, or find_definition with a name, as a JSON object."
	switch {
	case call.Name == "read" && path != "":
		line, _ := strconv.Atoi(arguments.text("line")) // without one, read from the top
		result = t.read(path, max(line, 1))
	case call.Name == "search" && text != "":
		result = t.search(text)
	case call.Name == "find_definition" && name != "":
		result = t.findDefinition(name)
	}
	return review.Clip(result, maxResult)
}

func (t *toolbox) read(path string, from int) string {
	files, caveat := t.inSlice(), ""
	if _, ok := files[path]; !ok {
		files, caveat = t.everywhere()
	}
	lines := files[path].Lines
	switch {
	case len(lines) == 0:
		return caveat + "There is no text at that path after the change."
	case from > len(lines):
		return fmt.Sprintf("The file has only %s.", review.Count(len(lines), "line"))
	}
	return review.Count(len(lines), "line") + " in " + renderCode(path, from, lines[from-1:min(from-1+maxReadLines, len(lines))])
}

func (t *toolbox) search(text string) string {
	files, caveat := t.everywhere()
	var out strings.Builder
	matches := 0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for i, line := range files[path].Lines {
			if !strings.Contains(line, text) {
				continue
			}
			if matches++; matches <= maxMatches {
				out.WriteString(literal(path) + " ")
				writeLine(&out, i+1, ' ', review.Clip(strings.TrimSpace(line), maxShownLine))
			}
		}
	}
	return fmt.Sprintf("%sFound on %s; at most %d are shown.\n%s", caveat, review.Count(matches, "line"), maxMatches, &out)
}

func (t *toolbox) findDefinition(name string) string {
	found, caveat := t.definitions(t.inSlice(), name), "From the files under review; search finds any others.\n"
	if len(found) == 0 {
		var files map[string]review.Version
		files, caveat = t.everywhere()
		found = t.definitions(files, name)
	}
	if len(found) == 0 {
		return caveat + "No definition is known by that name. Try search."
	}
	return fmt.Sprintf("%sFound %s; at most %d are shown.\n%s", caveat, review.Count(len(found), "definition"), maxDefinitions,
		strings.Join(found[:min(len(found), maxDefinitions)], ""))
}

func (t *toolbox) definitions(files map[string]review.Version, name string) []string {
	var found []string
	short := name[strings.LastIndexAny(name, ".:")+1:]
	for _, path := range slices.Sorted(maps.Keys(files)) {
		lines, declarations := files[path].Lines, files[path].Declarations
		// The snapshot comes unparsed, since few reviews ask for a definition.
		if declarations == nil && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, short) }) {
			declarations = t.outline(path, strings.Join(lines, "\n"))
		}
		for _, d := range declarations {
			if (qualifies(d.Name, name) || qualifies(name, d.Name)) && 1 <= d.Start && d.Start <= min(d.End, len(lines)) {
				found = append(found, renderCode(path, d.Start, lines[d.Start-1:min(d.End, d.Start-1+maxReadLines, len(lines))]))
			}
		}
	}
	return found
}

// qualifies reports whether long is short, perhaps with its type or package before it.
func qualifies(long, short string) bool {
	return long == short || strings.HasSuffix(long, "."+short) || strings.HasSuffix(long, "::"+short)
}

func (t *toolbox) inSlice() map[string]review.Version {
	files := map[string]review.Version{}
	for i := range t.documents {
		files[t.documents[i].Path] = t.documents[i].Head
	}
	return files
}

// everywhere loads the snapshot. The caveat keeps a model from taking a gap in
// it for proof that something does not exist.
func (t *toolbox) everywhere() (files map[string]review.Version, caveat string) {
	snapshot, err := t.snapshot()
	if err != nil || snapshot.Partial {
		caveat = "Only part of the repository is available, so absence proves nothing.\n"
	}
	files = map[string]review.Version{}
	maps.Copy(files, snapshot.Files)
	maps.Copy(files, t.inSlice())
	return files, caveat
}
