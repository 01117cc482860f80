package evidence_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay.dev/assay/internal/evidence"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
	"assay.dev/assay/test/gittest"
)

var archive = "PK\x03\x04" + strings.Repeat("\x00\x01\x9c\xff", 200)

func TestOddPathsKeepTheirTrueNames(t *testing.T) {
	base, head := files{}, files{}
	for _, path := range []string{"文档/说明.txt", "a\tb.txt", `say "hi".txt`, `back\slash.txt`, "-rf", "new\nline.txt", ":(top)*.txt", " space "} {
		base[path], head[path] = "old\n", "new\n"
	}
	p := prepare(t, base, head)
	for path := range head {
		equal(t, p.changedLines(path), []string{"-1 old", "+1 new"})
	}
}

func TestARenameWithAnEditIsOneFile(t *testing.T) {
	text := numbered("line %d\n", 20)
	p := prepare(t, files{"old.txt": text}, files{"old.txt": gone, "new.txt": strings.Replace(text, "line 7\n", "seven\n", 1)})
	p.expectFates(map[string]string{"new.txt": "read"})
	equal(t, []any{p.Files[0].Change, p.Files[0].OldPath, p.Documents[0].OldPath}, []any{review.Renamed, "old.txt", "old.txt"})
	equal(t, p.changedLines("new.txt"), []string{"-7 line 7", "+7 seven"})
}

func TestLineEndsAndEncodingsGiveTheSameLines(t *testing.T) {
	forms := map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"crlf":         func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"cr":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"unterminated": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"bom":          func(s string) string { return "\uFEFF" + s },
		"latin-1":      func(s string) string { return strings.ReplaceAll(s, "é", "\xe9") },
		"utf-16":       utf16,
	}
	base, head := files{"one-line": "tea"}, files{"one-line": "café"}
	for name, save := range forms {
		base[name], head[name] = save("menu\ntea\n"), save("menu\ncafé\n")
	}
	p := prepare(t, base, head)
	for name := range forms {
		equal(t, []any{name, p.changedLines(name), p.document(name).CRLF}, []any{name, []string{"-2 tea", "+2 café"}, name == "crlf"})
	}
	equal(t, p.changedLines("one-line"), []string{"-1 tea", "+1 café"})
}

func TestEditsAreThoseOfGit(t *testing.T) {
	r := branched(t,
		files{"edited": "a\nb\nc\nd\ne\nf\n", "crlf": "a\r\nb\r\n", "deleted": "x\ny\n", "go.sum": "a\n", "utf-16": utf16("a\n")},
		files{"edited": "top\na\nc\nD\nE\nF\nf\nend\n", "crlf": "a\r\nc\r\n", "deleted": gone, "new": "1\n", "go.sum": "b\n", "utf-16": utf16("b\n")})
	span := func(start, lines int) string { return strings.TrimSuffix(fmt.Sprintf("%d,%d", start, lines), ",1") }
	for _, f := range prepareChange(t, open(t, r, topic())).Files {
		var got []string
		for _, e := range f.Edits {
			got = append(got, fmt.Sprintf("@@ -%s +%s @@", span(e.OldStart, e.OldLines), span(e.NewStart, e.NewLines)))
		}
		equal(t, got, regexp.MustCompile(`@@ .* @@`).FindAllString(r.Git("diff", "-U0", "main", "topic", "--", f.Path), -1))
	}
}

func utf16(text string) string {
	data := []byte{0xFF, 0xFE}
	for _, r := range text {
		data = append(data, byte(r), byte(r>>8))
	}
	return string(data)
}

func TestEveryKindOfFileIsAccountedFor(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, os.WriteFile(outside, []byte("text from outside\n"), 0o600))
	r := branched(t,
		files{"run.sh": "true\n", "deleted.txt": "was here\n", "moved.txt": "the same\n", "ends.txt": "a\nb\n", "emptied.txt": "full\n"},
		files{
			"deleted.txt": gone, "moved.txt": gone, "there.txt": "the same\n", "ends.txt": "a\r\nb\r\n", "emptied.txt": "", "empty": "",
			"main.go": "package main\n", "data.zip": archive, "go.sum": "a v1 h1:x\n", "vendor/a/a.go": "package a\n", "shop/vendor/list.py": "x = 1\n",
			"api.pb.go": "package api\n", "logo.svg": "<svg/>\n", "active.svg": "<svg onload='go()'/>\n",
			"model.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
			"huge.txt":  strings.Repeat("long\n", review.MaxFileBytes/5+1), "wide.txt": strings.Repeat("wide ", 20000),
		})
	must(t, os.Chmod(filepath.Join(r.Dir, "run.sh"), 0o700))
	must(t, os.Symlink(outside, filepath.Join(r.Dir, "link")))
	r.Git("add", "--all")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
	r.Git("commit", "--message", "More")

	change := open(t, r, topic())
	p := prepareChange(t, change)
	p.expectFates(map[string]string{
		"main.go": "read", "deleted.txt": "read", "emptied.txt": "read", "link": "read", "active.svg": "read", "shop/vendor/list.py": "read",
		"run.sh": "skipped: only its mode changed", "there.txt": "skipped: only renamed", "ends.txt": "skipped: only its line ends",
		"empty": "skipped: an empty file", "data.zip": "skipped: binary data", "go.sum": "skipped: a lock file",
		"vendor/a/a.go": "skipped: vendored", "api.pb.go": "skipped: a generated file", "logo.svg": "skipped: an image",
		"model.bin": "skipped: a Git LFS pointer", "module": "skipped: a submodule",
		"huge.txt": "unreadable: it is past the limit of 5 MiB", "wide.txt": "unreadable: line 1 has 100000 bytes",
	})
	equal(t, p.changedLines("link"), []string{"+1 Symbolic link to " + outside})
	contains(t, p.source("diff").Reason, "huge.txt")
	snapshot, err := change.Snapshot(t.Context())
	must(t, err)
	lacks(t, p.stored()+asJSON(t, snapshot), "text from outside")
}

func TestOnlyTheBranchsOwnChangesCount(t *testing.T) {
	r := branched(t, files{"shared.txt": "one\n"}, files{"ours.txt": "ours\n"})
	r.Git("checkout", "main")
	commit(r, "Theirs", files{"shared.txt": "two\n", "theirs.txt": "theirs\n"})
	r.Git("checkout", "topic")
	for _, step := range []string{"the base moved on", "the base was merged in"} {
		t.Run(step, func(t *testing.T) {
			p := prepareChange(t, open(t, r, topic()))
			p.expectFates(map[string]string{"ours.txt": "read"})
			lacks(t, p.Intent, "Theirs", "Merge")
		})
		r.Git("merge", "--no-edit", "main")
	}
}

func TestAnEmptyChangeHasNothingToRead(t *testing.T) {
	p := prepare(t, files{"a.txt": "a\n"}, nil)
	equal(t, len(p.Files)+len(p.Slices)+len(p.Findings), 0)
}

func TestManyFilesAndALongOneAreAllReadByASmallModel(t *testing.T) {
	head := files{"long.py": numbered("def step_%d(x):\n    return x\n", 2500)}
	for n := range 300 {
		head[fmt.Sprintf("part%d/file%d.txt", n%7, n)] = numbered("line %d\n", 5)
	}
	spec := topic()
	spec.Settings.SliceTokens = 3500
	p := prepareChange(t, open(t, branched(t, nil, head), spec))
	added := 0
	for _, slice := range p.Slices {
		if slice.Tokens() > spec.Settings.SliceTokens {
			t.Errorf("%s has %d tokens", slice.Name, slice.Tokens())
		}
		for _, document := range p.For(slice).Documents {
			for _, hunk := range document.Hunks {
				added += len(hunk.Lines)
			}
		}
	}
	equal(t, added, 5000+300*5)
}

func TestAChangePastALimitIsRefusedByName(t *testing.T) {
	for want, grow := range map[string]func(*gittest.Repository){
		"limit of 10000 changed files": func(r *gittest.Repository) {
			blob := r.Git("rev-parse", "HEAD:a")
			args := []string{"update-index", "--add"}
			for n := range review.MaxChangedFiles {
				args = append(args, "--cacheinfo", fmt.Sprintf("100644,%s,%05d", blob, n))
			}
			r.Git(args...)
			r.Git("commit", "--quiet", "--message", "Many files")
		},
		"changed lines, past the limit of 1000000": func(r *gittest.Repository) {
			commit(r, "Many lines", files{"b": strings.Repeat("\n", review.MaxChangedLines)})
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := branched(t, nil, files{"a": "a\n"})
			grow(r)
			_, _, err := open(t, r, topic()).Prepare(t.Context())
			contains(t, fmt.Sprint(err), want)
			equal(t, review.AsFailure(err).Reason, review.ChangeTooLarge)
		})
	}
}

func TestALostObjectFailsTheRun(t *testing.T) {
	r := branched(t, nil, files{"a.txt": "a\n"})
	id := r.Git("rev-parse", "HEAD:a.txt")
	r.Remove(".git/objects/" + id[:2] + "/" + id[2:])
	_, _, err := open(t, r, topic()).Prepare(t.Context())
	contains(t, fmt.Sprint(err), `"a.txt"`, "git fsck")
	equal(t, review.AsFailure(err).Reason, review.GitFailed)
}

func TestACancelledPrepareGivesNoPlan(t *testing.T) {
	change := open(t, branched(t, nil, files{"a.txt": "a\n"}), topic())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := change.Prepare(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestARemoteGivesWhatACheckoutGives(t *testing.T) {
	r := branched(t,
		files{
			".assay.yaml": "exclude: [docs/]\n", "AGENTS.md": "Wrap errors.\n", "old.txt": numbered("line %d\n", 20),
			"stock.py": "def reserve_stock(item):\n    return item\n", "order.py": "from stock import reserve_stock\n\nreserve_stock(1)\n",
		},
		files{
			"stock.py": "def reserve_stock(item, count):\n    return item\n", "docs/a.md": "a\n", "broken.json": "{\n",
			"old.txt": gone, "new.txt": numbered("line %d\n", 21),
		})
	everything := func(t *testing.T, change *evidence.Change) []any {
		snapshot, err := change.Snapshot(t.Context())
		must(t, err)
		p := prepareChange(t, change)
		contains(t, p.stored(), `"relation":"Caller"`)
		return []any{p.Plan, p.Evidence, snapshot}
	}
	want := everything(t, open(t, r, topic()))
	for name, options := range map[string]gittest.Options{"partial": {TLS: true}, "whole": {Legacy: true}} {
		t.Run(name, func(t *testing.T) {
			spec, server := topic(), r.Serve(options)
			spec.Change.URL, spec.Change.CABundle = server.URL, server.CABundle
			change, err := evidence.Fetch(t.Context(), t.TempDir(), evidence.Credentials{}, spec)
			must(t, err)
			defer change.Close()
			equal(t, everything(t, change), want)
		})
	}
}

func TestTheKeyChangesWithAllThatShapesTheEvidence(t *testing.T) {
	r := branched(t, nil, files{"a.txt": "a\n"})
	first := open(t, r, topic()).Key()
	for name, alter := range map[string]func(*task.Spec){
		"nothing":    func(s *task.Spec) { s.Settings.Budget = 1 },
		"intent":     func(s *task.Spec) { s.Change.Intent = "Fix it" },
		"rigor":      func(s *task.Spec) { s.Change.Rigor = review.Rigors[1] },
		"slice size": func(s *task.Spec) { s.Settings.SliceTokens = 500 },
		"required":   func(s *task.Spec) { s.Settings.RequiredEvidence = []string{"intent"} },
		"uncommitted work": func(s *task.Spec) {
			r.Write("b.txt", "b\n")
			s.Change.Head = ""
		},
	} {
		spec := topic()
		alter(&spec)
		if same := open(t, r, spec).Key() == first; same != (name == "nothing") {
			t.Errorf("%s: the key is the same: %t", name, same)
		}
	}
}

func TestTheManifestMarksWhatIsRequired(t *testing.T) {
	spec := topic()
	spec.Settings.RequiredEvidence = []string{"conventions", "horoscope"}
	p := prepareChange(t, open(t, branched(t, nil, files{"a.txt": "a\n"}), spec))
	for _, name := range spec.Settings.RequiredEvidence {
		equal(t, []any{p.source(name).State, p.source(name).Required}, []any{review.Missing, true})
	}
	equal(t, p.source("diff"), review.Source{Name: "diff", State: review.Available})
}
