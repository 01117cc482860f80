package triggers

import (
	"cmp"
	"strings"
)

const sqlName = "[\\w\"`\\[\\\\][\\w\"`\\[\\].$\\\\]*"

var (
	// statement matches SQL in lower case. Each kind has one group, for the name of what it acts on.
	statement = lazy(`\b(?:
		create\s+(?:\w+\s+){0,2}?table\s+(?:if\s+not\s+exists\s+)?(` + sqlName + `)
		| drop\s+(?:table|schema|database|keyspace)\s+(?:if\s+exists\s+)?(` + sqlName + `(?:\s*,\s*` + sqlName + `)*)
		| (?:truncate\s+(?:table\s+)?|delete\s+from\s+)(?:only\s+)?(` + sqlName + `)
		| alter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?(\S+)
		| drop\s+(?:column\s+)?(?:if\s+exists\s+)?\(?\s*(` + sqlName + `))`)
	// notColumn lists what else an ALTER TABLE may drop.
	notColumn = lazy(`^(constraint|index|key|primary|foreign|unique|check|default|not|identity|expression|trigger|view|system|period)$`)
)

// The groups of statement.
const (
	groupCreate = iota + 1
	groupDrop
	groupDelete
	groupAlter
	groupDropPart
)

// script is the SQL of one file as it is read from top to bottom.
type script struct {
	source    *source
	text      string
	migration bool
	// created holds the tables that the script makes, whose data is its own.
	created map[string]bool
	// altered is the table of the last ALTER TABLE, until its statement ends.
	altered string
}

// sqlSites finds the statements that destroy data, in a SQL file or in the strings of a program.
func sqlSites(s *source, forward []string) []site {
	text := []byte(strings.Join(forward, "\n"))
	for i, c := range text {
		text[i] = lower(c)
	}
	sc := script{source: s, text: string(text), migration: isMigration(s.file), created: map[string]bool{}}

	matches := statement().FindAllStringSubmatchIndex(sc.text, -1)
	if !sc.migration {
		// A script that sets a database up drops each table before it makes it.
		for _, at := range matches {
			sc.note(at)
		}
	}
	var sites []site
	line, lineStart, done := 0, 0, 0
	for _, at := range matches {
		between := sc.text[done:at[0]]
		if n := strings.Count(between, "\n"); n > 0 {
			line, lineStart = line+n, done+strings.LastIndexByte(between, '\n')+1
		}
		if strings.Contains(between, ";") {
			sc.altered = ""
		}
		done = at[0]
		if !sc.runs(line, at[0]-lineStart) {
			continue
		}
		sc.note(at)
		if what, code := sc.destroys(at); what != "" {
			sites = append(sites, destructive(s, line, line+strings.Count(sc.text[at[0]:at[1]], "\n"), what, code))
		}
	}
	return sites
}

// runs tells a statement from the same words in a string of SQL, or in a program's own code.
func (sc *script) runs(line, column int) bool {
	s := sc.source
	inString := s.bare[line][column] == ' '
	switch {
	case s.file.syntax == &sql:
		before := strings.ToLower(s.code[line][max(0, column-maxBefore):column])
		return (!inString || strings.Contains(before, "exec")) && !hasSuffix(strings.TrimSpace(before), ",", "grant", "revoke", "before", "after", " or") ||
			sc.altered != "" && !inString
	case s.file.syntax.program:
		before := strings.ToLower(s.code[line][max(0, column-maxBefore):column])
		return inString && !hasSuffix(strings.TrimSpace(before), " to", " not", "cannot", " will")
	}
	return true
}

// maxBefore is how much of a line before a statement tells what the statement is.
const maxBefore = 80

func (sc *script) group(at []int, n int) string {
	if at[2*n] < 0 {
		return ""
	}
	return sc.text[at[2*n]:at[2*n+1]]
}

func (sc *script) note(at []int) {
	if name := sc.group(at, groupCreate); name != "" {
		// IF NOT EXISTS may have found a table full of data.
		sc.created[squeeze(name)] = !sc.migration || !strings.Contains(sc.text[at[0]:at[2*groupCreate]], "exists")
	}
	sc.altered = cmp.Or(sc.group(at, groupAlter), sc.altered)
}

func (sc *script) own(tables string) bool {
	for name := range strings.SplitSeq(tables, ",") {
		if !sc.created[squeeze(name)] {
			return false
		}
	}
	return true
}

// destroys names what a statement destroys, if anything, and gives the code to compare.
func (sc *script) destroys(at []int) (what, code string) {
	code = sc.text[at[0]:at[1]]
	if name := sc.group(at, groupDrop); name != "" && !sc.own(name) {
		return dropsTable, code
	}
	// Outside a migration, a DELETE is one of the application's queries. A table such as schema_migrations is the tool's own.
	if name := sc.group(at, groupDelete); name != "" && !sc.own(name) && !strings.Contains(name, "migration") &&
		(sc.migration || strings.HasPrefix(code, "truncate")) {
		rest := sc.text[at[0]:min(len(sc.text), at[1]+maxLine)]
		if sc.source.file.syntax != &sql {
			rest, _, _ = strings.Cut(rest, "\n")
		}
		code, _, _ = strings.Cut(rest, ";")
		return deletesRows, code
	}
	name := sc.group(at, groupDropPart)
	if name == "" || sc.altered == "" || sc.own(sc.altered) || notColumn().MatchString(name) && !strings.Contains(code, "column") {
		return "", ""
	}
	if name == "partition" {
		return deletesRows, sc.altered + code
	}
	return dropsColumn, sc.altered + code
}
