package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
	"assay.dev/assay/test/gittest"
)

func open(t *testing.T, dir, base, head string) *Repository {
	t.Helper()
	r, err := Open(t.Context(), dir, base, head)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// filesUnder returns the content of every regular file.
func filesUnder(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			files[path] = string(must(os.ReadFile(path)))
		}
		return nil
	})
	return files
}

func TestUncommittedWorkIsStagedUnstagedAndUntracked(t *testing.T) {
	g := NewWithT(t)
	r := gittest.New(t)
	for _, name := range []string{"staged", "unstaged", "deleted", "dir/same", "becomes-dir", "becomes-file/x"} {
		r.Write(name, name+"\n")
	}
	r.Write(".gitignore", "ignored\n")
	r.Commit("Start")
	r.Write("staged", "1\n")
	r.Git("add", "staged")
	r.Git("update-index", "--split-index")
	r.Remove("deleted")
	r.Remove("becomes-dir")
	r.Remove("becomes-file")
	for name, content := range map[string]string{"unstaged": "2\n", "-un\ttracked": "3\n", "ignored": "4\n", "becomes-dir/x": "5\n", "becomes-file": "6\n"} {
		r.Write(name, content)
	}
	r.Git("init", "--quiet", "nested")
	before, scratch := filesUnder(r.Dir), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(scratch, "of-a-hook"))

	opened := open(t, filepath.Join(r.Dir, "dir"), "main", "")
	g.Expect(opened.Commits.Uncommitted).To(BeTrue())
	g.Expect(changedContent(g, opened)).To(Equal(map[string]string{
		"staged": "1\n", "unstaged": "2\n", "-un\ttracked": "3\n", "deleted": "",
		"becomes-dir": "", "becomes-dir/x": "5\n", "becomes-file": "6\n", "becomes-file/x": "",
	}))
	g.Expect(opened.Close()).To(Succeed())
	g.Expect(filesUnder(r.Dir)).To(Equal(before))
	g.Expect(os.ReadDir(scratch)).To(BeEmpty())
}

func TestACleanCheckoutIsItsCommit(t *testing.T) {
	g := NewWithT(t)
	r, base, head := twoBranches(t)
	r.Git("config", "core.autocrlf", "true")
	r.Write("a.txt", "new\r\n")
	opened := open(t, r.Dir, "main", "")
	g.Expect(opened.Commits).To(Equal(review.Commits{Base: base, Head: head, MergeBase: base}))
	g.Expect(opened.HeadTree).To(Equal(head))
}

func TestAnEditInTheSameInstantAsTheCommitIsSeen(t *testing.T) {
	g := NewWithT(t)
	r, _, _ := twoBranches(t)
	r.Git("config", "core.trustctime", "false")
	path, instant := filepath.Join(r.Dir, "a.txt"), time.Now().Add(-time.Hour)
	g.Expect(os.Chtimes(path, instant, instant)).To(Succeed())
	r.Git("add", "a.txt")
	r.Write("a.txt", "now\n")
	for _, file := range []string{path, filepath.Join(r.Dir, ".git", "index")} {
		g.Expect(os.Chtimes(file, instant, instant)).To(Succeed())
	}
	g.Expect(changedContent(g, open(t, r.Dir, "HEAD", ""))).To(Equal(map[string]string{"a.txt": "now\n"}))
}

func TestOpensEveryKindOfCheckout(t *testing.T) {
	clone := func(r *gittest.Repository, flags ...string) string {
		dir := t.TempDir()
		r.Git(append(append([]string{"clone", "--quiet"}, flags...), r.Serve(gittest.Options{}).URL, dir)...)
		return dir
	}
	r, base, _ := twoBranches(t)
	sha256, _, _ := twoBranches(t, "--object-format=sha256")
	linked := filepath.Join(t.TempDir(), "linked")
	r.Git("worktree", "add", "--quiet", "--detach", linked)
	for name, c := range map[string][3]string{
		"a linked worktree": {linked, "main", ""},
		"SHA-256":           {sha256.Dir, "main", ""},
		"bare":              {clone(r, "--bare"), "main", feature.Head},
		"without blobs":     {clone(r, "--filter=blob:none"), base, ""},
		"without trees":     {clone(r, "--filter=tree:0"), base, ""},
		"sparse":            {clone(r, "--sparse"), "HEAD~1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			before := filesUnder(c[0])
			g.Expect(changedContent(g, open(t, c[0], c[1], c[2]))).To(Equal(theChange))
			g.Expect(filesUnder(c[0])).To(Equal(before))
		})
	}
}

func TestNothingOfTheRepositoryIsRunOrObeyed(t *testing.T) {
	g := NewWithT(t)
	r, base, head := twoBranches(t)
	r.Git("replace", r.Git("rev-parse", head+":a.txt"), r.Git("rev-parse", base+":a.txt"))
	r.Write(".gitattributes", "*.txt diff=x -diff\n*.secret filter=x\n*.psd filter=lfs\n")
	r.Write("plain.secret", "what the filter would encrypt\n")
	r.Write("art.psd", "pixels\n")
	ran, script := filepath.Join(t.TempDir(), "ran"), filepath.Join(r.Dir, ".git", "hooks", "post-index-change")
	r.Write(".git/hooks/post-index-change", "#!/bin/sh\ntouch "+ran+"\n")
	g.Expect(os.Chmod(script, 0o700)).To(Succeed())
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "filter.lfs.process", "core.pager"} {
		r.Git("config", key, script)
	}
	r.Git("config", "filter.lfs.required", "true")

	g.Expect(changedContent(g, open(t, r.Dir, "main", ""))).To(And(
		HaveKeyWithValue("a.txt", "new\n"), HaveKeyWithValue("plain.secret", Filtered), HaveKeyWithValue("art.psd", LFSPointer)))
	g.Expect(ran).NotTo(BeAnExistingFile())
}

func TestFollowsNoLink(t *testing.T) {
	g := NewWithT(t)
	outside, r := gittest.New(t), gittest.New(t)
	outside.Write("file", "outside\n")
	r.Write("dir/file", "inside\n")
	r.Commit("Start")
	r.Remove("dir")
	g.Expect(os.Symlink(outside.Dir, filepath.Join(r.Dir, "dir"))).To(Succeed())
	g.Expect(changedContent(g, open(t, r.Dir, "main", ""))).To(Equal(map[string]string{"dir": outside.Dir, "dir/file": ""}))
}

func TestAWarningIsNoFailure(t *testing.T) {
	g := NewWithT(t)
	r, base, _ := twoBranches(t)
	r.Git("tag", "main", base) // git warns that the name is ambiguous
	g.Expect(changedContent(g, open(t, r.Dir, "main", ""))).To(Equal(theChange))
}

func TestAFailedOpenNamesItsCause(t *testing.T) {
	r, _, _ := twoBranches(t)
	r.Git("branch", "unrelated", r.Git("commit-tree", "-m", "Other", "HEAD^{tree}"))
	shallow, bare := t.TempDir(), t.TempDir()
	r.Git("clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+r.Dir, shallow)
	r.Git("clone", "--quiet", "--bare", r.Dir, bare)
	for name, c := range map[string]struct {
		dir, base, head string
		reason          review.Reason
		says            string
	}{
		"no directory":        {filepath.Join(r.Dir, "none"), "main", "", review.GitFailed, "not a directory"},
		"no repository":       {t.TempDir(), "main", "", review.GitFailed, "not in a git repository"},
		"no commits":          {gittest.New(t).Dir, "main", "", review.RefNotFound, "no commits yet"},
		"no working tree":     {bare, "main", "", review.RefNotFound, "--head"},
		"no such base":        {r.Dir, "mian", "", review.RefNotFound, `base "mian"`},
		"no such head":        {r.Dir, "main", "--all", review.RefNotFound, `head "--all"`},
		"no such upstream":    {r.Dir, "@{upstream}", "", review.RefNotFound, "upstream"},
		"two lines":           {r.Dir, "main\nmain", "", review.RefNotFound, "not a revision"},
		"only on the remote":  {shallow, "main", "", review.RefNotFound, `"origin/main" is`},
		"too shallow":         {shallow, "origin/main", "", review.NoMergeBase, "--unshallow"},
		"unrelated histories": {r.Dir, "unrelated", "", review.NoMergeBase, "share no history"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open(t.Context(), c.dir, c.base, c.head)
			NewWithT(t).Expect(err).To(failsWith(c.reason, c.says))
		})
	}
}

func TestReadsOnlyASampleOfAnOversizedFile(t *testing.T) {
	g := NewWithT(t)
	r, _, _ := twoBranches(t)
	r.Write("big", strings.Repeat("x", 2*review.MaxFileBytes))
	g.Expect(changedContent(g, open(t, r.Dir, "main", ""))).To(And(HaveKeyWithValue("big", HaveLen(SampleBytes)), HaveKeyWithValue("a.txt", "new\n")))
}
