// Package fix applies findings' replacements to a checkout.
package fix

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"assay.dev/assay/internal/review"
)

// Apply applies all of the replacements, or none: it refuses if any of the code has moved.
func Apply(dir string, findings []*review.Judged) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	findings = slices.SortedFunc(slices.Values(findings), func(a, b *review.Judged) int { return cmp.Compare(b.StartLine, a.StartLine) })
	// From the bottom up, each file's lines above the last edit are as they were.
	files, lastEdit := map[string][]string{}, map[string]int{}
	for _, f := range findings {
		if f.Replacement == nil {
			return fmt.Errorf("the finding %s proposes no replacement", f.ID)
		}
		if files[f.Path] == nil {
			if files[f.Path], err = readLines(root, f.Path); err != nil {
				return err
			}
			lastEdit[f.Path] = math.MaxInt
		}
		if f.EndLine >= lastEdit[f.Path] {
			return fmt.Errorf("the finding %s overlaps another; apply one, and review again", f.ID)
		}
		if files[f.Path], err = replace(files[f.Path], &f.Finding); err != nil {
			return err
		}
		lastEdit[f.Path] = f.StartLine
	}
	for path, lines := range files {
		if err := root.WriteFile(path, []byte(strings.Join(lines, "")), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func readLines(root *os.Root, path string) ([]string, error) {
	if info, err := root.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file in this checkout", path)
	}
	content, err := root.ReadFile(path)
	if err == nil && !utf8.Valid(content) {
		err = fmt.Errorf("%s is not UTF-8; apply the replacement by hand", path)
	}
	return strings.SplitAfter(string(content), "\n"), err
}

func replace(lines []string, f *review.Finding) ([]string, error) {
	moved := fmt.Errorf("the code of the finding %s has moved in %s; review again", f.ID, f.Path)
	if f.StartLine < 1 || f.EndLine > len(lines) {
		return nil, moved
	}
	const bom = "\ufeff"
	old, marked := strings.CutPrefix(strings.Join(lines[f.StartLine-1:f.EndLine], ""), bom)
	code := strings.TrimSuffix(strings.TrimSuffix(old, "\n"), "\r")
	if strings.ReplaceAll(code, "\r\n", "\n") != f.Quote {
		return nil, moved
	}
	// The checkout's line ends count, which git may have converted.
	text := strings.ReplaceAll(*f.Replacement, "\r\n", "\n")
	if strings.HasSuffix(lines[0], "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if text != "" {
		text += old[len(code):]
	}
	if marked {
		text = bom + text
	}
	return slices.Replace(lines, f.StartLine-1, f.EndLine, text), nil
}
