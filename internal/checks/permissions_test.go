package checks

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"assay.dev/assay/internal/git"
)

type permissionCase struct{ name, diff, want string }

func expectPermissions(t *testing.T, path string, cases []permissionCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(outcome(t, "permissions", changeOf(t, "", patched(path, c.diff)))).To(Equal(c.want))
			windows := patched(path, strings.ReplaceAll(c.diff, "\n", "\r\n"))
			g.Expect(outcome(t, "permissions", changeOf(t, "", windows))).To(Equal(c.want), "with CRLF")
		})
	}
}

const (
	clusterRole = "kind: ClusterRole\nmetadata: {name: a}\nrules:\n"
	binding     = "kind: ClusterRoleBinding\nmetadata: {name: a}\n"
	readsPods   = "- {apiGroups: [''], resources: [pods], verbs: [get]}"
	readsSecret = "- {apiGroups: [''], resources: [secrets], verbs: [get]}"
	deployment  = "kind: Deployment\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n"
	pushes      = "on: push\n"
	oneJob      = "jobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [{run: make}]\n"
)

func TestWidenedRBAC(t *testing.T) {
	expectPermissions(t, "deploy/rbac.yaml", []permissionCase{
		{"another verb", clusterRole + "=- resources: [pods]\n  verbs:\n  - get\n+  - list", "advises:7"},
		{"every Secret", clusterRole + "=" + readsPods + "\n+" + readsSecret, "human:5"},
		{"one namespace's Secrets", "kind: Role\nrules:\n+" + readsSecret, "advises:3"},
		{"everything", clusterRole + "+- {apiGroups: ['*'], resources: ['*'], verbs: ['*']}", "human:4"},
		{"escalation", clusterRole + "+- {resources: [users], verbs: [impersonate]}", "human:4"},
		{"names no longer limit it", clusterRole + "=- resources: [secrets]\n  verbs: [get]\n-  resourceNames: [a]", "human:5"},
		{"an administrator", binding + "-roleRef: {name: view}\n+roleRef: {name: cluster-admin}\nsubjects: [{name: a}]", "human:3"},
		{"everyone", binding + "roleRef: {name: view}\nsubjects:\n+- {kind: Group, name: 'system:authenticated'}", "human:5"},
		{"a second document", "a: b\n=---\n" + clusterRole + "+" + readsSecret, "human:6"},
		{"a Helm template", "{{- if .Values.a }}\nkind: ClusterRole\nmetadata:\n  name: {{ .Release.Name }}\nrules:\n+" + readsSecret + "\n{{- end }}", "human:6"},

		{"narrowed", clusterRole + "-- {resources: [secrets], verbs: ['*']}\n+" + readsSecret, ""},
		{"reordered", clusterRole + "-" + readsSecret + "\n=" + readsPods + "\n+" + readsSecret, ""},
		{"a renamed binding", "kind: RoleBinding\n-metadata: {name: a}\n+metadata: {name: b}\nroleRef: {name: edit}\nsubjects: [{name: a}]", ""},
	})
	expectPermissions(t, "test/e2e/rbac.yaml", []permissionCase{{"a test only advises", clusterRole + "+" + readsSecret, "advises:4"}})
}

func TestARoleThatMovesToAnotherFileIsSilent(t *testing.T) {
	role := clusterRole + readsSecret
	gone := patched("a.yaml", "-"+strings.ReplaceAll(role, "\n", "\n-"))
	NewWithT(t).Expect(outcome(t, "permissions", changeOf(t, "", gone, added("b.yaml", role)))).To(BeEmpty())
}

func TestWidenedIAM(t *testing.T) {
	policy := func(diff string) string { return "{\"Statement\": [{\n" + diff + "\n}]}" }
	const resource = "\n\"Resource\": \"*\""
	expectPermissions(t, "iam/policy.json", []permissionCase{
		{"another action", policy("\"Action\": [\n+\"s3:PutObject\",\n\"s3:GetObject\"]," + resource), "advises:3"},
		{"a whole service", policy("-\"Action\": \"s3:GetObject\",\n+\"Action\": \"s3:*\"," + resource), "human:2"},
		{"passing any role", policy("+\"Action\": \"iam:PassRole\"," + resource), "human:2"},
		{"all but one action", policy("+\"NotAction\": \"iam:*\"," + resource), "human:2"},
		{"anyone", policy("\"Action\": \"s3:GetObject\",\n-\"Principal\": {\"AWS\": \"a\"}\n+\"Principal\": \"*\""), "human:3"},
		{"a removed condition", policy("\"Action\": \"*\",\n-\"Condition\": {\"Bool\": {\"mfa\": \"true\"}}," + resource), "human:2"},
		{"a removed denial", "{\"Statement\": [\n-{\"Effect\": \"Deny\", \"Action\": \"s3:*\"},\n{\"Action\": \"a:b\"}]}", "advises:2"},

		{"narrowed", policy("-\"Action\": \"s3:*\",\n+\"Action\": \"S3:GetObject\"," + resource), ""},
		{"an added condition", policy("\"Action\": \"*\",\n+\"Condition\": {\"Bool\": {\"mfa\": \"true\"}}," + resource), ""},
		{"an added denial", policy("\"Effect\": \"Deny\",\n+\"Action\": \"*\"," + resource), ""},
	})
	expectPermissions(t, "main.tf", []permissionCase{
		{"a policy document", "data \"aws_iam_policy_document\" \"a\" {\n  statement {\n+    actions = [\"*\"]\n  }\n}\n=", "human:3"},
		{"jsonencode", "resource \"aws_iam_policy\" \"a\" {\n  policy = jsonencode({ Statement = [{\n+    Action = \"*\"\n  }] })\n}\n=", "human:3"},
		{"a here document", "resource \"aws_iam_policy\" \"a\" {\n  policy = <<EOF\n+{\"Statement\": [{\"Action\": \"*\"}]}\nEOF\n}\n=", "human:3"},
		{"a managed policy", "resource \"a\" \"b\" {\n+  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\"\n}\n=", "human:2"},
		{"a public bucket", "resource \"google_storage_bucket_iam_member\" \"a\" {\n  role = \"a\"\n+  member = \"allUsers\"\n}\n=", "human:3"},
	})
	expectPermissions(t, "stack.yaml", []permissionCase{
		{"CloudFormation", "Resources:\n  A:\n    Statement:\n+    - {Action: 's3:GetObject', Resource: !Ref B}", "advises:4"},
	})
}

func TestWidenedWorkflowTokens(t *testing.T) {
	const reads = "permissions: {contents: read}\n"
	expectPermissions(t, ".github/workflows/ci.yml", []permissionCase{
		{"write access", pushes + "permissions:\n-  contents: read\n+  contents: write\n" + oneJob, "advises:3"},
		{"one job's access", pushes + reads + oneJob + "+    permissions: {id-token: write}", "advises:7"},
		{"write-all", pushes + "-" + reads + "+permissions: write-all\n" + oneJob, "human:2"},
		{"a removed limit", pushes + "-" + reads + oneJob, "human:3"},
		{"anyone's pull request", "-on: pull_request\n+on: pull_request_target\n" + reads + oneJob, "human:1"},
		{"anyone's code", "on: pull_request_target\n" + reads + "jobs:\n  a:\n    steps:\n    - uses: actions/checkout@v5\n" +
			"+      with:\n+        ref: ${{ github.event.pull_request.head.sha }}", "human:8"},

		{"a first limit", pushes + "+permissions: {contents: write}\n" + oneJob, ""},
		{"narrowed", pushes + "-permissions: write-all\n+" + reads + oneJob, ""},
		{"a new job like the others", pushes + "permissions: {contents: write}\n" + oneJob + "+  b: {steps: [{run: make}]}", ""},
		{"a new workflow without a limit", "+on: push\n+jobs: {a: {steps: [{run: make}]}}", ""},
	})
}

func TestWidenedPods(t *testing.T) {
	expectPermissions(t, "deploy/app.yaml", []permissionCase{
		{"privileged", deployment + "+    securityContext: {privileged: true}", "human:7"},
		{"the host's network", deployment + "+  hostNetwork: true", "human:7"},
		{"the runtime's socket", deployment + "+  volumes: [{hostPath: {path: /var/run/docker.sock}}]", "human:7"},
		{"the host's logs", deployment + "+  volumes: [{hostPath: {path: /var/log}}]", "advises:7"},
		{"a grave capability", deployment + "+    securityContext: {capabilities: {add: [SYS_ADMIN]}}", "human:7"},
		{"a mild capability", deployment + "+    securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}", "advises:7"},
		{"a removed restriction", deployment + "-    securityContext: {runAsNonRoot: true}", "advises:7"},

		{"privileged before", deployment + "    securityContext: {privileged: true}\n+    args: [a]", ""},
		{"no longer privileged", deployment + "-    securityContext: {privileged: true}\n+    securityContext: {privileged: false}", ""},
		{"a restriction moved to the pod", deployment + "-    securityContext: {runAsNonRoot: true}\n+  securityContext: {runAsNonRoot: true}", ""},
		{"a policy about pods", "+kind: ClusterPolicy\n+spec: {deny: {hostNetwork: true}}", ""},
	})
	expectPermissions(t, "compose.yaml", []permissionCase{
		{"a privileged service", "services:\n  a:\n    image: a\n+    privileged: true", "human:4"},
		{"a mounted project", "services:\n  a:\n    image: a\n+    volumes: ['./src:/src']", ""},
	})
}

func TestWidenedFileModes(t *testing.T) {
	const plain, executable = git.ModeFile, git.ModeExecutable
	for name, c := range map[string]struct {
		diff       string
		base, head uint32
		want       string
	}{
		"made executable":       {"a", plain, executable, "advises:0"},
		"no longer executable":  {"a", executable, plain, ""},
		"a new script":          {"+#!/bin/sh", 0, executable, ""},
		"a link inside":         {"+../b", 0, git.ModeLink, ""},
		"a link that leaves":    {"+../../b", 0, git.ModeLink, "human:1"},
		"an absolute link":      {"+/etc/passwd", 0, git.ModeLink, "human:1"},
		"a link into git":       {"+../.git/config", 0, git.ModeLink, "human:1"},
		"a link that had left":  {"/etc/passwd", git.ModeLink, git.ModeLink, ""},
		"a link that is turned": {"-b\n+/etc/passwd", git.ModeLink, git.ModeLink, "human:1"},
	} {
		file := patched("dir/a", c.diff)
		file.BaseMode, file.HeadMode = c.base, c.head
		if c.head == git.ModeLink {
			file.RawBase, file.RawHead = LinkPrefix+file.RawBase, LinkPrefix+file.RawHead
		}
		NewWithT(t).Expect(outcome(t, "permissions", changeOf(t, "", file))).To(Equal(c.want), name)
	}
}

func TestTooManyGrantsAreAFault(t *testing.T) {
	list := strings.Repeat("a, ", 100)
	role := added("a.yaml", fmt.Sprintf("%s- {apiGroups: [%s], resources: [%[2]s], verbs: [%[2]s]}", clusterRole, list))
	_, sources := runSource(t, "permissions", changeOf(t, "", role))
	NewWithT(t).Expect(sources).To(ConsistOf(And(HaveField("Fault", true), HaveField("Reason", ContainSubstring("too many")))))
}

func FuzzPermissions(f *testing.F) {
	paths := []string{"a.yaml", ".github/workflows/a.yml", "a.tf"}
	f.Add(uint8(0), "{{ a }}\n"+clusterRole+"+- &a {<<: *a, verbs: [*a], resources: [{{ b }}]}\n=---\n"+deployment+"+  hostPID: true")
	f.Add(uint8(1), pushes+"+permissions: write-all\n"+oneJob)
	f.Add(uint8(2), "resource \"aws_iam_policy\" \"a\" {\n+a = <<A\n+{Statement: [{Action: a}]}\n+A\n+b = concat([{c = 1}])\n}")
	f.Fuzz(func(t *testing.T, path uint8, diff string) {
		_, sources := runSource(t, "permissions", changeOf(t, "", patched(paths[int(path)%len(paths)], diff)))
		NewWithT(t).Expect(sources).NotTo(ContainElement(HaveField("Reason", ContainSubstring("crashed"))))
	})
}
