package permissions

import (
	"fmt"
	"slices"
	"strings"
)

var rbac = reader{rule: "rbac", hints: []string{"verbs", "roleRef"}, read: func(out *grants, root node) {
	root.walk(nil, func(_ []string, object node) {
		switch object.get("kind").scalar() {
		case "Role", "ClusterRole":
			readRole(out, object)
		case "RoleBinding", "ClusterRoleBinding":
			readBinding(out, object)
		}
	})
}}

// objectHolder identifies a Kubernetes object.
func objectHolder(object node) holder {
	name := strings.TrimSpace(object.get("kind").scalar() + " " + object.get("metadata", "name").text())
	return holder{id: object.get("metadata", "namespace").text() + " " + name, name: name}
}

func readRole(out *grants, role node) {
	who, cluster := objectHolder(role), role.get("kind").scalar() == "ClusterRole"
	for _, rule := range role.all("rules") {
		var limits map[string][]string
		if names := rule.get("resourceNames").texts(); len(names) > 0 {
			limits = map[string][]string{"names": names}
		}
		out.product(func(picked []node) {
			verb, resource, group := picked[0].text(), picked[1].text(), picked[2].text()
			g := grant{
				holder: who, parts: []string{verb, resource, group}, limits: limits, line: out.newest(picked...),
				says: fmt.Sprintf("may now `%s` `%s`", verb, strings.TrimSuffix(resource+"."+group, ".")),
			}
			if limits == nil || verb == "escalate" || verb == "impersonate" {
				g.danger = rbacDanger(verb, resource, group, cluster)
			}
			out.add(g)
		}, rule.all("verbs"), rule.all("resources", "nonResourceURLs"), orLiteral(rule.all("apiGroups"), ""))
	}
}

func rbacDanger(verb, resource, group string, cluster bool) string {
	may := func(verbs ...string) bool { return verb == "*" || slices.Contains(verbs, verb) }
	on := func(inGroup string, resources ...string) bool {
		return (group == "*" || group == inGroup) && (resource == "*" || slices.Contains(resources, resource))
	}
	switch {
	case verb == "*" && resource == "*" && (group == "*" || group == ""):
		return "that is full control"
	case slices.Contains([]string{"escalate", "bind", "impersonate"}, verb),
		verb == "*" && on("rbac.authorization.k8s.io", "roles", "clusterroles"):
		return "that lets it gain rights that it was not given"
	case cluster && may("get", "list", "watch") && on("", "secrets"):
		return "bound to the cluster, that reads every Secret"
	case cluster && may("get", "create") && on("", "pods/exec", "pods/attach", "nodes/proxy", "serviceaccounts/token"):
		return "bound to the cluster, that lets it act as any workload"
	case cluster && may("create", "update", "patch") && on("admissionregistration.k8s.io", "mutatingwebhookconfigurations"):
		return "that lets it rewrite any object"
	}
	return ""
}

var everyone = []string{"system:anonymous", "system:unauthenticated", "system:authenticated", "system:serviceaccounts"}

func readBinding(out *grants, binding node) {
	who, role := objectHolder(binding), binding.get("roleRef", "name")
	// A binding's name grants nothing, so renaming one is silent.
	who.id = "bindings"
	scope := binding.get("metadata", "namespace").text()
	if binding.get("kind").scalar() == "ClusterRoleBinding" {
		scope = "*"
	}
	for _, subject := range binding.all("subjects") {
		kind, name := subject.get("kind").text(), subject.get("name")
		g := grant{
			holder: who, line: out.newest(role, name, binding.get("kind")),
			parts: []string{scope, binding.get("roleRef", "kind").text(), role.text(), kind, subject.get("namespace").text(), name.text()},
			says:  fmt.Sprintf("now gives `%s` to %s `%s`", role.text(), kind, name.text()),
		}
		switch {
		case slices.Contains(everyone, name.text()):
			g.danger = "that is everyone"
		case role.text() == "cluster-admin", scope == "*" && (role.text() == "admin" || role.text() == "edit"):
			g.danger = "that is an administrator's role"
		}
		out.add(g)
	}
}
