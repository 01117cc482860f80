package related_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/review"
)

// tree is a head whose mask hides the word "hunter2".
type tree map[string]string

func (t tree) Paths(context.Context) ([]string, error) { return slices.Sorted(maps.Keys(t)), nil }

func (t tree) Peek(_ context.Context, paths []string, _ int) (map[string]string, error) {
	texts := map[string]string{}
	for _, path := range paths {
		texts[path] = t[path]
	}
	return texts, nil
}

func (t tree) Read(_ context.Context, path string) (string, error) {
	return strings.ReplaceAll(t[path], "hunter2", "[MASKED]"), nil
}

// edited makes a document in which each line that starts with a plus is added, and is a hunk.
func edited(path, text string) (*review.Document, code.Outline) {
	document := &review.Document{Path: path, Change: review.Modified}
	for i, line := range strings.Split(text, "\n") {
		line, added := strings.CutPrefix(line, "+")
		document.Head.Lines = append(document.Head.Lines, line)
		if added {
			document.Hunks = append(document.Hunks, review.Hunk{Lines: []review.Line{{New: i + 1, Text: line}}})
		}
	}
	outline := code.Parse(path, strings.Join(document.Head.Lines, "\n")+"\n")
	document.Head.Declarations, document.Base.Declarations = outline.Spans(), outline.Spans()
	return document, outline
}

func attach(t *testing.T, path, text string, others related.Tree) (*review.Document, review.Source) {
	document, outline := edited(path, text)
	_, source := related.Attach(t.Context(), []*review.Document{document}, []code.Outline{outline}, others)
	return document, source
}

func excerpts(document *review.Document) (all []string) {
	for _, hunk := range document.Hunks {
		for _, e := range hunk.Related {
			all = append(all, fmt.Sprintf("%s %s: %s", e.Relation, e.Path, e.Text))
		}
	}
	slices.Sort(all)
	return all
}

// In each, an order's total gains a call to the tax, and the cart calls the total.
// PAD stands for a body that is too long to be shown whole.
var languages = []struct{ name, orderPath, order, heading, taxPath, tax, callee, cartPath, cart, caller string }{
	{
		"Go", "order/order.go", "package order\nimport \"example.com/shop/tax\"\nfunc Total(n int) int {\nPAD+\treturn tax.Add(n)\n}", "func Total(n int) int",
		"tax/tax.go", "package tax\nfunc Add(net int) int {\nPAD\treturn net\n}", "func Add(net int) int {",
		"cart/cart.go", "package cart\nimport \"example.com/shop/order\"\nfunc pay() {\n\torder.Total(2)\n}", "order.Total(2)",
	},
	{
		"Python", "order.py", "from tax import add\ndef total(n):\nPAD+\treturn add(n)", "def total(n):",
		"tax.py", "def add(net):\nPAD\treturn net", "def add(net):",
		"cart.py", "import order\ndef pay():\n\torder.total(2)", "order.total(2)",
	},
	{
		"TypeScript", "order.ts", "import { add } from './tax';\nexport function total(n: number) {\nPAD+\treturn add(n);\n}", "export function total(n: number)",
		"tax.ts", "export function add(net: number): number {\nPAD\treturn net;\n}", "export function add(net: number): number {",
		"cart.ts", "import { total } from './order';\nfunction pay() {\n\ttotal(2);\n}", "total(2);",
	},
	{
		"JavaScript", "order.js", "const tax = require('./tax');\nexports.total = function (n) {\nPAD+\treturn tax.add(n);\n};", "exports.total = function (n)",
		"tax.js", "function add(net) {\nPAD\treturn net;\n}\nmodule.exports = { add };", "function add(net) {",
		"cart.js", "const { total } = require('./order');\nfunction pay() {\n\ttotal(2);\n}", "total(2);",
	},
	{
		"Java", "shop/Order.java", "class Order {\nint total(int n) {\nPAD+\treturn Tax.add(n);\n}\n}", "int total(int n)",
		"shop/Tax.java", "class Tax {\nstatic int add(int net) {\nPAD\treturn net;\n}\n}", "static int add(int net) {",
		"shop/Cart.java", "class Cart {\nvoid pay(Order order) {\n\torder.total(2);\n}\n}", "order.total(2);",
	},
	{
		"Rust", "src/order.rs", "use crate::tax::add;\npub fn total(n: u32) -> u32 {\nPAD+\tadd(n)\n}", "pub fn total(n: u32) -> u32",
		"src/tax.rs", "pub fn add(net: u32) -> u32 {\nPAD\tnet\n}", "pub fn add(net: u32) -> u32 {",
		"src/cart.rs", "use crate::order;\nfn pay() {\n\torder::total(2);\n}", "order::total(2);",
	},
	{
		"C", "order.c", "#include \"tax.h\"\nint order_total(int n) {\nPAD+\treturn tax_add(n);\n}", "int order_total(int n)",
		"tax.c", "int tax_add(int net) {\nPAD\treturn net;\n}", "int tax_add(int net) {",
		"cart.c", "#include \"order.h\"\nvoid pay(void) {\n\torder_total(2);\n}", "order_total(2);",
	},
	{
		"C++", "order.cpp", "#include \"tax.h\"\nint Order::total(int n) {\nPAD+\treturn Tax::add(n);\n}", "int Order::total(int n)",
		"tax.cpp", "int Tax::add(int net) {\nPAD\treturn net;\n}", "int Tax::add(int net) {",
		"cart.cpp", "#include \"order.h\"\nvoid pay(Order *order) {\n\torder->total(2);\n}", "order->total(2);",
	},
	{
		"Ruby", "app/order.rb", "class Order\ndef total(n)\nPAD+\tTax.add(n)\nend\nend", "def total(n)",
		"lib/tax.rb", "module Tax\ndef self.add(net)\nPAD\tnet\nend\nend", "def self.add(net)",
		"app/cart.rb", "class Cart\ndef pay\n\tOrder.new.total(2)\nend\nend", "Order.new.total(2)",
	},
	{
		"PHP", "src/Order.php", "<?php\nuse Shop\\Tax;\nclass Order {\nfunction total($n) {\nPAD+\treturn Tax::add($n);\n}\n}", "function total($n)",
		"lib/Tax.php", "<?php\nclass Tax {\nstatic function add($net) {\nPAD\treturn $net;\n}\n}", "static function add($net) {",
		"src/Cart.php", "<?php\nfunction pay(Order $order) {\n\t$order->total(2);\n}", "$order->total(2);",
	},
	{
		"Kotlin, by indentation", "Order.kt", "fun orderTotal(n: Int): Int {\nPAD+\treturn addTax(n)\n}", "fun orderTotal(n: Int): Int",
		"Tax.kt", "fun addTax(net: Int): Int {\nPAD\treturn net\n}", "fun addTax(net: Int): Int {",
		"Cart.kt", "fun pay() {\n\torderTotal(2)\n}", "orderTotal(2)",
	},
}

func padded(text string) string {
	return strings.Replace(text, "PAD", strings.Repeat("\tlog(0);\n", 60), 1)
}

func TestAHunkGetsItsDeclarationCalleeAndCaller(t *testing.T) {
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			document, source := attach(t, l.orderPath, padded(l.order),
				tree{"go.mod": "module example.com/shop\n", l.taxPath: padded(l.tax) + "\n", l.cartPath: l.cart + "\n"})
			if got := document.Hunks[0].Heading; got != l.heading {
				t.Errorf("the heading is %q, want %q", got, l.heading)
			}
			want := []string{"Callee " + l.taxPath + ": " + l.callee, "Caller " + l.cartPath + ": " + l.caller}
			if got := excerpts(document); !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			if approximate := strings.HasSuffix(l.name, "by indentation"); (source.State == review.Partial) != approximate {
				t.Errorf("the source is %+v", source)
			}
		})
	}
}

func TestASmallDeclarationIsShownWhole(t *testing.T) {
	document, _ := attach(t, "a.py", "x = 1\ndef total(n):\n+\tn += 1\n\tn *= 2\n+\tn -= 3\n\treturn n\ny = 2", tree{})
	var got []string
	for _, line := range document.Hunks[0].Lines {
		got = append(got, fmt.Sprint(line.Old, line.New))
	}
	if want := []string{"2 2", "0 3", "3 4", "0 5", "4 6"}; len(document.Hunks) != 1 || !slices.Equal(got, want) {
		t.Errorf("the old and new numbers are %q, want %q", got, want)
	}
}

func TestAHunkOfDataIsPlacedUnderItsKeys(t *testing.T) {
	document, _ := attach(t, "pod.yaml", "kind: Pod\nspec:\n  containers:\n  - name: web\n+    image: web:2", tree{})
	if got, want := document.Hunks[0].Heading, "spec: containers: - name: web"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANameAloneGivesNoContext(t *testing.T) {
	for name, c := range map[string]struct {
		path, text string
		others     tree
	}{
		"imported from a library": {"a.py", "from json import loads\n+loads(1)", tree{"b.py": "def loads(text):\n\tpass\n"}},
		"in another language":     {"a.rb", "+add_tax(1)", tree{"b.py": "def add_tax(n):\n\tpass\n"}},
		"private to its file":     {"a.c", "void f(void) {\n+\tadd_tax(1);\n}", tree{"b.c": "static void add_tax(int n) {\n}\n"}},
		"of a longer class name":  {"Tax.java", "class Tax {\nint add(int n) {\n+\treturn n;\n}\n}", tree{"Cab.java": "class Cab {\nvoid f(Taxi tax) {\n\ttax.add(1);\n}\n}\n"}},
		"declared twice":          {"a.rb", "+add_tax(1)", tree{"b.rb": "def add_tax(n)\nend\n", "c.rb": "def add_tax(n)\nend\n"}},
		"of another package":      {"a/a.go", "package a\nfunc f() {\n+\tAddTax(1)\n}", tree{"b/b.go": "package b\nfunc AddTax(n int) {}\n"}},
	} {
		if document, _ := attach(t, c.path, c.text, c.others); len(excerpts(document)) > 0 {
			t.Errorf("%s: got %q", name, excerpts(document))
		}
	}
}

func TestCallersOfARemovedFunctionAreShownMasked(t *testing.T) {
	document := &review.Document{
		Path: "tax.py", Change: review.Deleted,
		Base:  review.Version{Lines: []string{"def add(n): pass"}, Declarations: []review.Declaration{{Name: "add", Start: 1, End: 1}}},
		Hunks: []review.Hunk{{Lines: []review.Line{{Old: 1, Text: "def add(n): pass"}}}},
	}
	related.Attach(t.Context(), []*review.Document{document}, []code.Outline{{}}, tree{"order.py": "from tax import add\nadd('hunter2')\n"})
	if got, want := excerpts(document), []string{"Caller order.py: add('[MASKED]')"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangedFilesThatCallEachOtherAreLinked(t *testing.T) {
	tax, taxOutline := edited("tax.py", "def add(n):\n+\treturn n")
	order, orderOutline := edited("order.py", "from tax import add\n+add(1)")
	links, _ := related.Attach(t.Context(), []*review.Document{order, tax}, []code.Outline{orderOutline, taxOutline}, tree{})
	if len(links) != 1 || !slices.Equal(links["order.py"], []string{"tax.py"}) {
		t.Errorf("got %v", links)
	}
}

func TestContextStaysSmallAndSaysWhatItLeftOut(t *testing.T) {
	var tax, order strings.Builder
	for n := range 50 {
		fmt.Fprintf(&tax, "+def rate%d(n): pass\n", n)
		fmt.Fprintf(&order, "tax.rate%d('%s')\n", n, strings.Repeat("x", 100))
	}
	document, source := attach(t, "tax.py", tax.String(), tree{"order.py": "import tax\n" + order.String()})
	if size := len(strings.Join(excerpts(document), "")); size == 0 || size > 1024 || !strings.Contains(source.Reason, "had to be left out") {
		t.Errorf("got %d bytes, and %+v", size, source)
	}
}

type brokenTree struct{ tree }

func (brokenTree) Peek(context.Context, []string, int) (map[string]string, error) {
	return nil, errors.New("hunter2 was refused")
}

func TestATreeThatFailsCostsOnlyContext(t *testing.T) {
	document, source := attach(t, "tax.py", "def add(n):\n+\treturn n", brokenTree{})
	if len(document.Hunks[0].Lines) != 2 || source.State != review.Partial || strings.Contains(source.Reason, "hunter2") {
		t.Errorf("got %+v and %+v", document.Hunks, source)
	}
}
