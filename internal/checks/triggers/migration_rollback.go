package triggers

import (
	"path"
	"slices"
	"strings"

	"assay.dev/assay/internal/code"
)

var (
	rollbackFile = lazy(`(^|/)(down|revert|rollbacks?|undo|downgrades?)/ | (^|[/._-])(down|rollback|undo|downgrade)\.\w+$ | (^|/)u\d[\d._]*__[^/]*\.sql$`)
	// The markers of goose, sql-migrate, dbmate, MyBatis, Play and tern.
	downMarker = lazy(`(?i)^\s*(--|\#)[-\s]*((\+goose|\+migrate)\s+down\b | migrate:down\b | //\s*@undo | !downs | create\sabove\s/\sdrop\sbelow | down(\smigration)?\s*$)`)
	upMarker   = lazy(`(?i)^\s*(--|\#)[-\s]*((\+goose|\+migrate)\s+up\b | migrate:up\b | !ups | up(\smigration)?\s*$)`)
	// downBlock matches the start of a function, an argument or an element that undoes a migration.
	downBlock = lazy(`\b(def|function|func|fn|void|async|const|fun)\s+(\([^)]*\)\s*|self\.)?((safe)?[dD]own(grade)?|[rR]ollback|backwards?|reverse|revert)([A-Z_\d]\w*)?\b
		| \bfunc\s+\w+Down\( | \bexports\.down\b | \b\w+\.down\s*(\{|do\b) | ^\s*down\s*(\(|do\b)
		| \b([dD]own|[rR]ollback)(SQL|Sql|Fn)?"?\s*: | \breverse_(sql|code)\s*= | <rollback\b | ^\s*\},\s*func\( | \bstate_operations\s*=`)
)

func isRollbackFile(name string) bool {
	return rollbackFile().MatchString(strings.ToLower(path.Clean(name)))
}

// forwardHalf returns the code with all that undoes the migration cut off, since
// dropping what the migration made loses nothing.
func (s *source) forwardHalf() []string {
	forward := slices.Clone(s.code)
	if s.file.syntax == &sql {
		down := false
		for i, line := range s.Lines {
			if line != s.code[i] {
				down = downMarker().MatchString(line) || down && !upMarker().MatchString(line)
			}
			if down {
				forward[i] = ""
			}
		}
		return forward
	}
	for i := 0; i < len(forward); i++ {
		line := forward[i]
		if s.file.syntax.program {
			line = s.bare[i]
		}
		if !holdsAny(line, "down", "rollback", "backward", "rever", "func(", "state_operations") {
			continue
		}
		at := downBlock().FindStringIndex(line)
		if at == nil {
			continue
		}
		forward[i] = forward[i][:at[0]]
		for depth := code.Indent(line); i+1 < len(forward) && s.continuesBlock(i+1, depth); i++ {
			forward[i+1] = ""
		}
	}
	return forward
}

// continuesBlock reports whether the line with index i is inside a block that opened at that indentation.
func (s *source) continuesBlock(i, depth int) bool {
	line := strings.TrimSpace(s.bare[i])
	if line == "" || code.Indent(s.bare[i]) > depth || hasPrefix(line, "`", `"`) && s.file.syntax.program && code.Indent(s.bare[i]) < depth {
		return true
	}
	if s.file.syntax == &config {
		return code.Indent(s.bare[i]) == depth && strings.HasPrefix(line, "- ")
	}
	return line == "{" || hasPrefix(line, ")", "`")
}
