package checks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay.dev/assay/internal/review"
)

// maxSurfaces bounds a search. A change that breaks more is found out by the first of them.
const maxSurfaces = 200

// A surfaceRule finds the name that a line offers to other repositories, in its first group that matches.
type surfaceRule struct {
	kind       review.SurfaceKind
	extensions string
	pattern    *regexp.Regexp
}

const sourceExtensions = ".go .py .js .jsx .mjs .ts .tsx .java .kt .rb .php .rs .cs"

var surfaceRules = sync.OnceValue(func() []surfaceRule {
	rule := func(kind review.SurfaceKind, extensions, pattern string) surfaceRule {
		return surfaceRule{kind, " " + extensions + " ", regexp.MustCompile(pattern)}
	}
	return []surfaceRule{
		rule(review.SurfaceRoute, sourceExtensions,
			`(?:HandleFunc|Handle|Mapping|[Rr]oute|(?:app|api|router|mux|server|group|bp|Route|\b[re])(?:\.|::)(?i:get|post|put|patch|delete))\((?:(?:value|path) *= *)?["'](?:[A-Z]+ )?(/[\w./-]{3,})`),
		rule(review.SurfaceProtobuf, ".proto", `^\s*(?:(?:rpc|message|enum|service)\s+(\w+)|(?:[\w.<>,]+\s+)*(\w+)\s*=\s*\d+\s*[;\[])`),
		rule(review.SurfaceFlag, ".go", `(?:[Ff]lag|[Ff]lags(?:\(\))?|fs)\.(?:String|Bool|Int|Uint|Float|Duration|Var)\w*\((?:[^,"]+, *)?"([a-z][\w-]+)", `),
		rule(review.SurfaceFlag, sourceExtensions, `(?:add_argument|[oO]ption)\((?:["']-\w["'], *)?["'](?:-\w, *)?--([a-z][\w-]+)`),
		rule(review.SurfaceExport, ".go", `^(?:func(?: \(\w* ?\*?[A-Z][^)]*\))?|type|var|const) ([A-Z]\w*)`),
		rule(review.SurfaceExport, ".js .jsx .mjs .ts .tsx", `^export (?:async |abstract )?(?:function|const|class|interface|type|enum) (\w+)`),
		rule(review.SurfaceExport, ".py", `^(?:async )?(?:def|class) ([A-Za-z]\w*)`),
		rule(review.SurfaceExport, ".rs", `^\s*pub (?:async )?(?:fn|struct|enum|trait|type|const) (\w+)`),
		rule(review.SurfaceExport, ".java .cs", `^\s*public [^=(]*?(\w+)\s*(?:\(|\{|$|extends|implements)`),
	}
})

// Surfaces lists the routes, protobuf, exported names and flags that the change removes or alters.
func Surfaces(change *Change) []review.Surface {
	var before []review.Surface
	// after holds the added lines that declare each surface.
	after := map[review.Surface][]string{}
	for i := range change.Files {
		file := &change.Files[i]
		if file.Skipped || isAuxiliary(file.Path) {
			continue
		}
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				surface, found := file.surfaceAt(line)
				if found && line.Added() {
					after[surface] = append(after[surface], signature(line.Text))
				} else if found {
					surface.Anchor = file.At(review.Base, line.Old, line.Old)
					before = append(before, surface)
				}
			}
		}
	}
	var broken []review.Surface
	for _, surface := range before {
		now := after[review.Surface{Kind: surface.Kind, Name: surface.Name, Scope: surface.Scope}]
		surface.Removed = len(now) == 0
		typed := surface.Kind == review.SurfaceExport || surface.Kind == review.SurfaceProtobuf
		if surface.Removed || typed && !slices.Contains(now, signature(surface.Anchor.Quote)) {
			broken = append(broken, surface)
		}
	}
	return broken[:min(len(broken), maxSurfaces)]
}

var beyondSignature = regexp.MustCompile(`\s*(?://|#| \{|=>|= \D|\[deprecated).*`)

// signature is a declaration without its body, value, comment and spacing.
func signature(line string) string {
	return strings.Join(strings.Fields(beyondSignature.ReplaceAllString(line, "")), "")
}

func (f *File) surfaceAt(line review.Line) (review.Surface, bool) {
	name, version, number := f.Path, f.Head, line.New
	if line.Removed() {
		name, version, number = f.basePath(), f.Base, line.Old
	} else if !line.Added() {
		return review.Surface{}, false
	}
	for _, rule := range surfaceRules() {
		if path.Ext(name) == "" || !strings.Contains(rule.extensions, " "+path.Ext(name)+" ") {
			continue
		}
		groups := rule.pattern.FindStringSubmatch(line.Text)
		if groups == nil {
			continue
		}
		surface := review.Surface{Kind: rule.kind, Name: review.Clip(cmp.Or(groups[1:]...), review.MaxTitle)}
		switch rule.kind {
		case review.SurfaceFlag:
			surface.Name = "--" + surface.Name
		case review.SurfaceProtobuf:
			surface.Scope = protobufOwner(version.Lines[:number-1], line.Text)
		case review.SurfaceExport:
			surface.Scope = exportScope(name)
			return surface, !strings.Contains("/"+name, "/internal/") && !slices.Contains(version.Lines[:min(number, packageLines)], "package main")
		case review.SurfaceRoute:
		}
		return surface, true
	}
	return review.Surface{}, false
}

// packageLines is how far down a Go file's package clause is looked for.
const packageLines = 40

// exportScope is what a user must mention to get at a file's names: its package or module.
func exportScope(name string) string {
	dir := path.Base(path.Dir(name))
	switch path.Ext(name) {
	case ".go", ".py", ".java":
		if dir != "." && dir != "src" {
			return dir
		}
	}
	return ""
}

var protobufBlock = regexp.MustCompile(`^(?:message|enum|service)\s+(\w+)`)

func protobufOwner(above []string, line string) string {
	if protobufBlock.MatchString(line) {
		return ""
	}
	for _, earlier := range slices.Backward(above) {
		if groups := protobufBlock.FindStringSubmatch(earlier); groups != nil {
			return groups[1]
		}
	}
	return ""
}
