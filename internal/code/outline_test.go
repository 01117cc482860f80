package code

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

// sample is a file, with its declarations as "name start-end" and its calls as "qualifier.name:line".
type sample struct {
	path, text          string
	declarations, calls string
}

var samples = []sample{
	{"a.go", `package a

import yaml "example.com/yaml/v3"

type Store interface {
	Get(id int) error
}

//line other.go:100
func (s *Server[T]) Start(
	port int,
) error {
	s.listen(port)
	yaml.Marshal(Config{})
	return s.store.Get(1)
}
`, "Store 5-7, Store.Get 6-6, Server.Start 10-16", "Server.listen:13 Marshal:14 Config:14 store.Get:15"},
	{"a.py", `class Cart:
    @cached
    def total(self,
              tax):
        # ignored(1)
        return self.sum(prices.load("quoted(1)"))

def main():
    Cart().total(1)
`, "Cart 1-6, Cart.total 3-6, main 8-9", "Cart.sum:6 prices.load:6 ().total:9 Cart:9"},
	{"a.ts", `export class Cart<T> {
  total = (tax: number) => this.sum<T>(tax);
  async save(): Promise<void> {
    await store?.put(<T>new Item());
  }
}
export const load = async () => {
  return read(...parts());
};
interface Store { put(x: Item): void }
`, "Cart 1-6, Cart.total 2-2, Cart.save 3-5, load 7-9, Store 10-10, Store.put 10-10", "Cart.sum:2 store.put:4 Item:4 read:8 parts:8"},
	{"a.jsx", `function Page() {
  return <Button onClick={() => go()} />;
}
Cart.prototype.total = function () {};
it("adds", () => {
  add(1);
});
`, `Page 1-3, Cart.total 4-4, it("adds") 5-7`, "Button:2 go:2 it:5 add:6"},
	{"A.java", `class Cart {
  Cart(int n) { }
  @Override
  public int total() {
    return Prices.sum(new ArrayList<Item>());
  }
}
`, "Cart 1-7, Cart.Cart 2-2, Cart.total 3-6", "Prices.sum:5 ArrayList:5"},
	{"a.rs", `struct Cart { n: u8 }
impl<T> Display for Cart<T> {
    fn total(&self) -> u8 {
        Self::sum(parse::<u8>(x))
    }
}
`, "Cart 1-1, Cart 2-6, Cart.total 3-5", "Cart.sum:4 parse:4"},
	{"a.c", `#define MAX(a, b) a
typedef struct cart { int n; } cart;
int sum(struct cart *c);
static char *
name(cart *c)
{
	int n = sum(c);
	return c->label(n);
}
`, "MAX 1-1, cart 2-2, sum 3-3, name 4-9", "sum:7 c.label:8"},
	{"a.cpp", `namespace shop {
class Cart {
  int total() const;
};
const Item &Cart::first() {
  Lock guard(mutex);
  return util::pick<Item>(this->items());
}
}
`, "Cart 2-4, Cart.total 3-3, Cart.first 5-8", "util.pick:7 Cart.items:7"},
	{"a.rb", `module Shop
  class Cart
    def empty?
      Item.new.valid?
    end
    def self.load(id)
      fetch id
    end
  end
end
`, "Shop 1-10, Shop.Cart 2-9, Shop.Cart.empty 3-5, Shop.Cart.load 6-8", "Item.valid:4 Item:4 fetch:7"},
	{"a.php", `<?php
class Cart {
    public function total(): int {
        return $this->sum(Prices::load(), new \Shop\Item());
    }
}
`, "Cart 2-6, Cart.total 3-5", "Cart.sum:4 Prices.load:4 Item:4"},
	{"A.cs", `public sealed class Cart : Base
{
    /* class Ignored {
    } */
    public async Task<int> Total(
        int tax)
    {
#if DEBUG
        Log("Quoted(");
#endif
        if (tax > 0) return Prices.Sum(tax);
    }

    public int Count() => items.Size();
}
`, "Cart 1-15, Cart.Total 5-12, Cart.Count 14-14", "Log:9 Prices.Sum:11 items.Size:14"},
	{"a.kt", `data class Cart(val n: Int) {
    suspend fun <T> total(): Int {
        launch(io) {
            sum(n)
        }
    }
}
`, "Cart 1-7, Cart.total 2-6", "launch:3 sum:4"},
	{"a.swift", `extension Cart {
    @MainActor class func load(id: Int) -> Cart {
        return fetch(id)
    }
}
`, "Cart 1-5, Cart.load 2-4", "fetch:3"},
	{"deploy", `#!/bin/sh
build() {
  rm -f out/* # it's ${#stale}
}
function push {
  true
}
`, "build 2-4, push 5-7", ""},
	{"README.md", "class Cart is what def total(x) adds up\n", "", ""},
}

func describe(outline Outline) (declarations, calls string) {
	var ds, cs []string
	for _, d := range outline.Declarations {
		ds = append(ds, fmt.Sprintf("%s %d-%d", d.Name, d.Start, d.End))
	}
	for _, c := range outline.Calls {
		cs = append(cs, strings.TrimPrefix(fmt.Sprintf("%s.%s:%d", c.Qualifier, c.Name, c.Line), "."))
	}
	return strings.Join(ds, ", "), strings.Join(cs, " ")
}

func TestParseFindsDeclarationsAndCalls(t *testing.T) {
	for _, s := range samples {
		t.Run(s.path, func(t *testing.T) {
			g := NewWithT(t)
			outline := Parse(s.path, s.text)
			declarations, calls := describe(outline)
			g.Expect(declarations).To(Equal(s.declarations))
			g.Expect(calls).To(Equal(s.calls))
			g.Expect(outline.ErrorLines).To(BeEmpty())

			g.Expect(Parse(s.path, strings.ReplaceAll(s.text, "\n", "\r\n"))).To(Equal(outline), "with CRLF")
			g.Expect(Parse(s.path, strings.TrimSuffix(s.text, "\n"))).To(Equal(outline), "without the last line end")
			g.Expect(Parse(s.path, "\uFEFF"+s.text)).To(Equal(outline), "with a byte order mark")
			g.Expect(Parse(strings.ToUpper(s.path), s.text)).To(Equal(outline), "under a name in capitals")
		})
	}
}

func TestDeclarationsSayHowTheyAreCalled(t *testing.T) {
	for _, test := range []struct{ path, text, want string }{
		{"a.go", "package a\nfunc (s S) Run(\n\tn int,\n) {\n}", "S Run 2-4 false"},
		{"a.py", "class A:\n  def __init__(self,\n    n):\n    pass", " A 2-3 false"},
		{"a.py", "def outer():\n  def inner():\n    pass", " inner 2-2 true"},
		{"A.java", "class A {\n@Test\nprivate void run() {\n}\n}", "A run 3-3 true"},
		{"a.c", "static int run(void)\n{\n}", " run 1-1 true"},
		{"a.h", "static int run(void)\n{\n}", " run 1-1 false"},
		{"A.cs", "class A {\n  void Run(int a,\n    int b)\n  {\n  }\n}", "A Run 2-3 false"},
	} {
		declarations := Parse(test.path, test.text).Declarations
		d := declarations[len(declarations)-1]
		got := fmt.Sprintf("%s %s %d-%d %t", d.Owner, d.Short, d.SignatureStart, d.SignatureEnd, d.Local)
		NewWithT(t).Expect(got).To(Equal(test.want), test.text)
	}
}

func TestOnlyAGrammarReportsErrors(t *testing.T) {
	g := NewWithT(t)
	broken := Parse("a.go", "package a\nfunc a() {\n\tx := := 1\n}\nfunc b() {\n}\n")
	g.Expect(broken.ErrorLines).To(ContainElement(3))
	g.Expect(broken.Spans()).To(HaveLen(2))
	g.Expect(Parse("a.py", "x = 1\ndef f(:\n  pass\n").ErrorLines).To(Equal([]int{2}))
	g.Expect(Parse("a.c", "int f() {\n  return 1\n}\n").ErrorLines).To(Equal([]int{2}))
	g.Expect(Parse("a.cs", "class {{{ (").ErrorLines).To(BeEmpty())
}

func TestEveryKindOfNodeIsInAGrammar(t *testing.T) {
	known := map[*nodes]map[string]bool{}
	for _, l := range languages {
		if l.grammar == nil {
			continue
		}
		l.grammar.once.Do(l.grammar.prepare)
		for i := range l.grammar.nodes {
			rule := &l.grammar.nodes[i]
			if known[rule] == nil {
				known[rule] = map[string]bool{}
			}
			for kind := range strings.FieldsSeq(rule.kinds) {
				known[rule][kind] = known[rule][kind] || l.grammar.language.IdForNodeKind(kind, true) != 0
			}
		}
	}
	for _, kinds := range known {
		NewWithT(t).Expect(kinds).NotTo(ContainElement(false))
	}
}

func TestAFileTooLargeForItsGrammarIsOutlinedByIndentation(t *testing.T) {
	g := NewWithT(t)
	outline := Parse("a.py", "def first():\n"+strings.Repeat("    x = 1\n", maxGrammarBytes/10+1))
	g.Expect(outline.Approximate).To(BeTrue())
	g.Expect(outline.Spans()).To(HaveExactElements(HaveField("Name", "first")))
}

func TestInputThatMakesTheLexerRereadIsOutlinedByIndentation(t *testing.T) {
	// Python's lexer looks past all the comments that follow each one.
	text := "def first():\n    x = 1\n" + strings.Repeat("    # comment\n", 20_000) + "    x = 2\n"
	NewWithT(t).Expect(Parse("a.py", text).Approximate).To(BeTrue())
}

func TestDeepNestingIsBounded(t *testing.T) {
	outline := Parse("a.js", strings.Repeat("function f() {\n", 5000)+strings.Repeat("}\n", 5000))
	NewWithT(t).Expect(outline.Declarations).To(HaveLen(maxNesting))
}

func TestParseIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		for _, s := range samples {
			group.Go(func() {
				if declarations, _ := describe(Parse(s.path, s.text)); declarations != s.declarations {
					t.Errorf("%s declares %s", s.path, declarations)
				}
			})
		}
	}
	group.Wait()
}

func TestImportsSetNamesApartFromTheirSource(t *testing.T) {
	text := "import {\n  load_all,\n} from './user-store'\nfrom shop.cart import Total\nuse crate::cart;\nimported(1)\n"
	NewWithT(t).Expect(Imports(text)).To(Equal([]Import{
		{Source: []string{"userstore"}, Names: []string{"import", "loadall", "from"}},
		{Source: []string{"from", "shop", "cart"}, Names: []string{"total"}},
		{Source: []string{"use", "crate", "cart"}},
	}))
}

func TestATestSharesItsSubject(t *testing.T) {
	for file, want := range map[string]string{
		"user_store.go": "userstore false", "user_store_test.go": "userstore true", "test_user_store.py": "userstore true",
		"UserStoreTests.cs": "userstore true", "user-store.spec.ts": "userstore true", "tests/user_store.rs": "userstore true",
		"latest.go": "latest false",
	} {
		subject, test := Subject(file)
		NewWithT(t).Expect(fmt.Sprint(subject, " ", test)).To(Equal(want), file)
	}
}

func expectSound(t *testing.T, text string, outline Outline) {
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	for _, d := range outline.Declarations {
		if d.Name == "" || d.Start < 1 || d.SignatureStart < d.Start || d.SignatureEnd < d.SignatureStart || d.End < d.SignatureEnd || d.End > lines {
			t.Fatalf("%+v is no declaration in %d lines", d, lines)
		}
	}
	for _, c := range outline.Calls {
		if c.Name == "" || c.Line < 1 || c.End < c.Line || c.End > lines {
			t.Fatalf("%+v is no call in %d lines", c, lines)
		}
	}
}

func FuzzIndentation(f *testing.F) {
	for _, s := range samples {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, comment := range []string{"//", "#", "--"} {
			expectSound(t, text, parseByIndentation(text, comment))
		}
		Imports(text)
		Declares(text)
	})
}

func FuzzParse(f *testing.F) {
	for i, s := range samples {
		f.Add(uint8(i), s.text)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		expectSound(t, text, Parse(samples[int(language)%len(samples)].path, text))
	})
}

func BenchmarkParse(b *testing.B) {
	for _, s := range samples[:len(samples)-1] {
		head, body := "", s.text
		if s.path == "a.go" {
			head, body, _ = strings.Cut(s.text, `v3"`)
			head += `v3"`
		} else if rest, ok := strings.CutPrefix(s.text, "<?php"); ok {
			head, body = "<?php", rest
		}
		text := head + strings.Repeat(body, 200)
		b.Run(s.path, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Parse(s.path, text)
			}
		})
	}
}
