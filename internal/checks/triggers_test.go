package checks

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/review"
)

// fired lists a change's triggers and where they are: "Auth Base:3".
func fired(t *testing.T, rules string, files ...File) string {
	t.Helper()
	findings, sources := runSource(t, "triggers", changeOf(t, rules, files...))
	g := NewWithT(t)
	g.Expect(sources).To(BeEmpty())
	names := make([]string, len(findings))
	for i, f := range findings {
		g.Expect(f.Blocking).To(BeFalse())
		names[i] = fmt.Sprintf("%s %s:%d", f.Trigger, f.Side, f.StartLine)
	}
	return strings.Join(names, ", ")
}

// triggerCase is a diff, and the side and line at which it fires, if it does.
type triggerCase struct{ name, path, diff, at string }

func expectTrigger(t *testing.T, trigger review.Trigger, cases []triggerCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			want := ""
			if c.at != "" {
				want = string(trigger) + " " + c.at
			}
			NewWithT(t).Expect(fired(t, "", patched(c.path, c.diff))).To(Equal(want))
		})
	}
}

func TestMigrationsThatLoseData(t *testing.T) {
	const sql = "db/migrations/002_users.sql"
	expectTrigger(t, review.TriggerMigration, []triggerCase{
		{"a dropped table", sql, "+DROP TABLE users;", "Head:1"},
		{"a dropped column", sql, "+ALTER TABLE users\n+  DROP COLUMN email;", "Head:2"},
		{"without the word column", sql, "+alter table users add a int, drop email;", "Head:1"},
		{"deleted rows", sql, "+DELETE FROM users WHERE old;", "Head:1"},
		{"a truncated table", "scripts/reset.sql", "+TRUNCATE users;", "Head:1"},
		{"a removed step", sql, "SELECT 1;\n-DROP TABLE users;", "Base:2"},
		{"a removed condition", sql, "-DELETE FROM users WHERE old;\n+DELETE FROM users;", "Head:1"},
		{"the forward half", sql, "+-- +goose Up\n+DROP TABLE users;\n+-- +goose Down\n+SELECT 1;", "Head:2"},
		{"Rails", "db/migrate/1_a.rb", "+def change\n+  remove_column :users, :email\n+end", "Head:2"},
		{"Rails, irreversible", "db/migrate/1_a.rb", "+def down\n+  raise ActiveRecord::IrreversibleMigration\n+end", "Head:2"},
		{"Django", "shop/migrations/0002_a.py", "+operations = [\n+    migrations.RemoveField(model_name='a', name='b'),\n+]", "Head:2"},
		{"Alembic", "versions/a.py", "+down_revision = 'a'\n+def upgrade():\n+    op.drop_table('a')", "Head:3"},
		{"Knex", "migrations/1.js", "+exports.up = (knex) =>\n+  knex.schema.dropTable('a')", "Head:2"},
		{"Laravel", "database/migrations/a.php", "+<?php\n+function up() {\n+  Schema::dropIfExists('a');\n+}", "Head:3"},
		{"Entity Framework", "Migrations/A.cs", "+void Up(MigrationBuilder b)\n+{\n+    b.DropColumn(name: \"a\");\n+}", "Head:3"},
		{"Liquibase", "db/changelog/a.xml", "+<dropColumn tableName=\"a\"/>", "Head:1"},
		{"SQL in a program", "migrations/a.go", "+package a\n+const up = `DROP TABLE users`", "Head:2"},

		{"a new table and column", sql, "+CREATE TABLE a (b int);\n+ALTER TABLE users ADD c int;", ""},
		{"an index or a constraint", sql, "+DROP INDEX a;\n+ALTER TABLE b DROP CONSTRAINT c;\n+ALTER TABLE b ALTER d DROP NOT NULL;", ""},
		{"its own scratch table", sql, "+CREATE TABLE tmp (a int);\n+DROP TABLE tmp;", ""},
		{"a comment or a string", sql, "+-- DROP TABLE a;\n+INSERT INTO log VALUES ('drop table a');", ""},
		{"the tool's own table", sql, "+DELETE FROM schema_migrations WHERE version = 1;", ""},
		{"a cascade", sql, "+CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE);", ""},
		{"a rollback file", "migrations/002.down.sql", "+DROP TABLE users;", ""},
		{"the rollback half", sql, "+-- +goose Up\n+SELECT 1;\n+-- +goose Down\n+DROP TABLE users;", ""},
		{"a rollback function", "migrations/a.py", "+def upgrade():\n+    pass\n+def downgrade():\n+    op.drop_table('a')", ""},
		{"an application's query", "queries/users.sql", "+DELETE FROM users WHERE id = $1;", ""},
		{"a change beside an old step", sql, "DROP TABLE users;\n+SELECT 1;", ""},
		{"new layout", sql, "-drop table users;\n+DROP TABLE\n+  users;", ""},
	})
}

func TestChangesToAccessControl(t *testing.T) {
	const handler = "package a\nfunc show(user User) {\n%s\n\trender()\n}"
	inHandler := func(diff string) string { return fmt.Sprintf(handler, diff) }
	expectTrigger(t, review.TriggerAuth, []triggerCase{
		{"an added check", "a.go", inHandler("+\tif !user.HasRole(editor) { return }"), "Head:3"},
		{"a removed check", "a.go", inHandler("-\tif !user.HasRole(editor) { return }"), "Base:3"},
		{"an inverted check", "a.go", inHandler("-\tif !user.HasRole(editor) { return }\n+\tif user.HasRole(editor) { return }"), "Head:3"},
		{"a check commented out", "a.go", inHandler("-\tcheckPermission(user)\n+\t// checkPermission(user)"), "Base:3"},
		{"the condition of a refusal", "a.go", inHandler("-\tif a != b {\n+\tif a == nil {\n\t\thttp.Error(w, \"\", http.StatusForbidden)\n\t}"), "Head:3"},
		{"a removed decorator", "views.py", "-@login_required\ndef show(request):\n    pass", "Base:1"},
		{"a removed filter", "a.rb", "class A\n-  before_action :authenticate_user!\nend", "Base:2"},
		{"middleware off a route", "a.js", "-app.get('/a', requireAuth, show)\n+app.get('/a', show)", "Base:1"},
		{"another role", "A.java", "class A {\n-  @PreAuthorize(\"hasRole('ADMIN')\")\n+  @PreAuthorize(\"hasRole('USER')\")\n  void a() {}\n}", "Head:2"},
		{"an exemption", "views.py", "+@csrf_exempt\n+def show(request):\n+    pass", "Head:1"},
		{"the body of a check", "auth.py", "def verify_password(user, given):\n-    return same(user, given)\n+    return True", "Head:2"},
		{"a guard for an old endpoint", "views.py", "+@login_required\ndef show(request):\n    pass", "Head:1"},
		{"a model's own check", "a.rb", "def edit\n-  return unless story.editable_by?(user)\nend", "Base:2"},
		{"a nonce", "auth.ts", "-if (state !== this.authNonce) fail()\n+proceed()", "Base:1"},
		{"a token's verification", "a.ts", "-const a = jwt.verify(token, key)\n+const a = jwt.decode(token)", "Head:1"},

		{"a new endpoint with its guard", "views.py", "import a\n+@login_required\n+def show(request):\n+    pass", ""},
		{"a removed endpoint", "views.py", "import a\n-@login_required\n-def show(request):\n-    pass", ""},
		{"code beside a check", "a.go", inHandler("\tcheckPermission(user)\n+\tcount()"), ""},
		{"a line below a function that decides", "a.py", "def authorize(user):\n    pass\n+limit = 1", ""},
		{"a check wrapped anew", "a.go", inHandler("-\tcheckPermission(user, a)\n+\tcheckPermission(\n+\t\tuser, a,\n+\t)"), ""},
		{"a comment and a message", "a.go", inHandler("+\t// hasRole(user)\n+\tprint(\"hasRole(user)\")"), ""},
		{"an import", "a.py", "import user\n+from a import login_required", ""},
		{"an element's role", "a.js", "+if (hasRole(element, 'button')) focus()", ""},
		{"a test", "a_test.go", inHandler("-\tcheckPermission(user)"), ""},
		{"a document", "a.md", "+user.hasRole(a)", ""},
	})
}

func TestChangesThatMoveMoney(t *testing.T) {
	expectTrigger(t, review.TriggerMoney, []triggerCase{
		{"an added refund", "a.py", "+stripe.Refund.create(charge=a)", "Head:1"},
		{"a removed charge", "a.js", "a()\n-await stripe.paymentIntents.create({amount})", "Base:2"},
		{"another amount", "a.rb", "-issue_refund(order, total)\n+issue_refund(order, total * 2)", "Head:1"},
		{"the body of a payment", "a.go", "package a\nfunc ChargeCard() {\n-\tsend(a)\n+\tsend(b)\n}", "Head:3"},
		{"a balance", "wallet.go", "package a\nfunc f() {\n+\ta.Balance -= amount\n}", "Head:3"},

		{"logging in a payment", "a.go", "package a\nfunc ChargeCard() {\n+\tlog.Print(a)\n\tsend(a)\n}", ""},
		{"a battery", "battery.py", "+battery.charge(level)", ""},
		{"a rate limiter", "limit.go", "+package a\n+func f() { bucket.Refund(tokens) }", ""},
		{"showing a price", "a.js", "+const label = formatPrice(payment.amount)", ""},
	})
}

func TestChangesToCryptographyAndSecrets(t *testing.T) {
	expectTrigger(t, review.TriggerCrypto, []triggerCase{
		{"no certificate check", "a.go", "package a\n+var c = tls.Config{InsecureSkipVerify: true}", "Head:2"},
		{"the same in Python", "a.py", "+requests.get(url, verify=False)", "Head:1"},
		{"the same in configuration", "a.yaml", "+insecure-skip-tls-verify: true", "Head:1"},
		{"the same in a script", "a.sh", "+curl -k https://example.com", "Head:1"},
		{"an older TLS", "a.go", "package a\n-var c = C{MinVersion: tls.VersionTLS13}\n+var c = C{MinVersion: tls.VersionTLS10}", "Head:2"},
		{"another cipher", "A.java", "-c = Cipher.getInstance(\"AES/GCM/NoPadding\");\n+c = Cipher.getInstance(\"AES/ECB/NoPadding\");", "Head:1"},
		{"a removed comparison", "a.py", "-ok = hmac.compare_digest(a, b)\n+ok = a == b", "Base:1"},
		{"a cheaper hash", "a.js", "-bcrypt.hash(password, 12)\n+bcrypt.hash(password, 4)", "Head:1"},
		{"weaker randomness", "token.go", "package a\n-import \"crypto/rand\"\n+import \"math/rand\"", "Base:2"},
		{"a store of secrets", "a.py", "+client.put_secret_value(a)", "Head:1"},

		{"a checksum", "a.go", "package a\n+var sum = sha256.Sum256(data)", ""},
		{"a setting that is passed on", "a.go", "package a\n+var c = C{InsecureSkipVerify: options.Insecure}", ""},
		{"another meaning of verify", "a.py", "+archive.open(verify=False)", ""},
		{"added randomness", "token.go", "package a\n+import \"crypto/rand\"", ""},
		{"an example", "examples/a.py", "+requests.get(url, verify=False)", ""},
	})
}

func TestAnyChangeToTheRulesNeedsAPerson(t *testing.T) {
	expectTrigger(t, review.TriggerRules, []triggerCase{
		{"added", ".assay.yaml", "+exclude: ['*']", "Head:1"},
		{"a line removed", ".assay.yaml", "version: 1\n-rigor: PoC", "Head:0"},
		{"deleted", ".assay.yaml", "-version: 1", "Base:0"},
		{"not at the root", "a/.assay.yaml", "+version: 1", ""},
	})
	renamed := patched("old.yaml", "version: 1")
	renamed.Change, renamed.OldPath = review.Renamed, ".assay.yaml"
	NewWithT(t).Expect(fired(t, "", renamed)).To(Equal("ReviewRules Head:0"))
}

func TestSensitiveCodeThatOnlyMovesIsSilent(t *testing.T) {
	g := NewWithT(t)
	gone := patched("a.py", "import a\n-def pay():\n-    stripe.Refund.create(a)")
	g.Expect(fired(t, "", gone, patched("b.py", "+def pay():\n+    stripe.Refund.create(a)"))).To(BeEmpty())

	lost := patched("a.py", "def show(user):\n-    check_permission(user)\n    render()")
	g.Expect(fired(t, "", lost, patched("b.py", "+def unused(user):\n+    check_permission(user)"))).To(ContainSubstring("Auth Base:2"))
}

func TestTheRulesWidenAndNarrowATrigger(t *testing.T) {
	g := NewWithT(t)
	const rules = "triggers: [{trigger: MoneyMovement, sensitive: [ledger/], exempt: [demo/]}]"
	refund := patched("demo/a.py", "import a\n+stripe.Refund.create(a)")
	g.Expect(fired(t, rules, patched("ledger/a.txt", "+a"))).To(Equal("MoneyMovement Head:0"))
	g.Expect(fired(t, rules, refund)).To(BeEmpty())

	refund.Change, refund.OldPath = review.Renamed, "shop/a.py"
	g.Expect(fired(t, rules, refund)).To(Equal("MoneyMovement Head:2"), "a move to an exempt path exempts nothing")
}

func TestOnlyAMigrationFiresInASkippedFile(t *testing.T) {
	migration, client := patched("migrations/1.sql", "+DROP TABLE a;"), patched("client.py", "+stripe.Refund.create(a)")
	migration.Skipped, client.Skipped = true, true
	NewWithT(t).Expect(fired(t, "", migration, client)).To(Equal("IrreversibleMigration Head:1"))
}

func TestATriggerCountsTheFindingsThatItLeavesOut(t *testing.T) {
	g := NewWithT(t)
	var files []File
	for i := range maxPerTrigger + 5 {
		files = append(files, added(fmt.Sprintf("migrations/%d.sql", i), fmt.Sprintf("DROP TABLE t%d;", i)))
	}
	findings, _ := runSource(t, "triggers", changeOf(t, "", files...))
	g.Expect(findings).To(HaveLen(maxPerTrigger))
	g.Expect(findings).To(ContainElement(HaveField("Body", ContainSubstring("5 more findings"))))
}

func FuzzTriggers(f *testing.F) {
	paths := []string{"migrations/a.sql", "migrations/a.rb", "migrations/a.xml", "a.go", "a.py", "a.php", "a.yaml", "V.sql"}
	for i := range paths {
		f.Add(uint8(i), "+-- +goose Up\n+ALTER TABLE a DROP b; /* c */\n-x(<<~SQL)\n-DELETE FROM a\n-SQL\n+def down\n+  drop_table :a")
		f.Add(uint8(i), "@login_required\n-if user.hasRole(\"a\\\"\") &&\n+  abort(403)\n+\"\"\"a\n+app.get('/a', requireAuth)")
	}
	f.Fuzz(func(t *testing.T, path uint8, diff string) {
		fired(t, "", patched(paths[int(path)%len(paths)], diff))
	})
}
