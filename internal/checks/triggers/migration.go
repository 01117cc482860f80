package triggers

import (
	"path"
	"slices"
	"strings"

	"assay.dev/assay/internal/review"
)

var migration = Trigger{
	Name: review.TriggerMigration, category: review.Correctness,
	subject:  "data loss",
	question: "No rollback brings the data back. Check that it is backed up or unwanted, and that no running code still uses it.",
	// Tools write migrations, and teams exclude them from reading, so a skipped one counts too.
	applies: func(f *file) bool { return f.syntax == &sql || f.syntax != nil && isMigration(f) },
	sites:   migrationSites,
}

func isMigration(f *file) bool {
	for word := range words(f.Path) {
		switch string(word) {
		case "migration", "migrations", "migrate", "migrator", "alembic", "liquibase", "flyway", "changelog", "changelogs", "evolutions":
			return true
		}
	}
	if f.syntax == &sql {
		name := path.Base(f.Path)
		return isDigit(name[0]) || name[0] == 'V' && isDigit(name[1]) || strings.Contains(name, ".up.")
	}
	return f.syntax.program && slices.ContainsFunc(f.Head.Lines[:min(len(f.Head.Lines), 40)], func(line string) bool {
		return strings.HasPrefix(line, "down_revision") || hasPrefix(line, "exports.up ", "export async function up(") ||
			strings.Contains(line, "implements MigrationInterface") || strings.Contains(line, "< ActiveRecord::Migration")
	})
}

func migrationSites(s *source) []site {
	if isRollbackFile(s.file.Path) || !slices.ContainsFunc(s.code, mayDestroy) {
		return nil
	}
	forward := s.forwardHalf()
	sites := sqlSites(s, forward)
	if s.file.syntax == &sql {
		return sites
	}
	for i, line := range s.code {
		if len(line) > maxLine || !mayDestroy(line) {
			continue
		}
		if irreversible().MatchString(s.bare[i]) {
			sites = append(sites, destructive(s, i, i, "a migration that says it cannot be undone", line))
		} else if what := s.destructiveCall(i, forward[i]); what != "" {
			last := s.statementEnd(i)
			sites = append(sites, destructive(s, i, last, what, strings.Join(s.code[i:last+1], "")))
		}
	}
	return sites
}

// mayDestroy spares most lines the patterns, each of which needs one of these words.
func mayDestroy(line string) bool {
	return holdsAny(line, "drop", "remove", "delete", "destroy", "truncate", "irreversible")
}

func destructive(s *source, first, last int, what, code string) site {
	return site{source: s, start: first + 1, end: last + 1, what: what, text: squeeze(code), harmful: true}
}

const (
	dropsTable  = "a step that drops a table or a schema"
	dropsColumn = "a step that drops a column"
	deletesRows = "a step that deletes rows"
)

var (
	irreversible = lazy(`\b(raise|throw\s+new)\s+[\w:.\\]*IrreversibleMigration`)
	// call matches the frameworks' calls in snake case. Its groups are in the order of destructiveCall's kinds.
	call = lazy(`(?:^|[^\w])(?:
		(drop_(?:table|tables|join_table|schema|database|collection|all_tables)(?:_if_exists)? | delete_model | new_drop_table
			| schema(?:::|\.)drop(?:_if_exists)? | (?:drop|drop_if_exists)\s+table)
		| ((?:drop|remove)_(?:columns?|field|reference|belongs_to|timestamps) | drop_table_columns | drop_(?:soft_deletes|morphs|constrained_foreign_id)
			| t\.remove(?:_references)?)
		| (delete_all | destroy_all | bulk_delete | delete_data | delete_many | truncate_table | objects\.(?:all|filter)\(.*\)\.delete | [>.]truncate\(\))
		)(?:[\s(:"]|;|$)`)
)

// destructiveCall names what the forward part of the line with index i destroys, if anything.
func (s *source) destructiveCall(i int, forward string) string {
	line := forward
	if s.file.syntax.program {
		line = s.bare[i][:len(forward)]
	}
	if hasPrefix(strings.TrimSpace(line), "def ", "func ", "class ", "import ", "from ") {
		return ""
	}
	groups := call().FindStringSubmatch(snake(line, line))
	for n, what := range []string{dropsTable, dropsColumn, deletesRows} {
		if groups != nil && groups[n+1] != "" {
			return what
		}
	}
	return ""
}
