package permissions

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var iam = reader{
	rule: "iam", hints: []string{"Statement", "aws_iam_", "iam::aws:policy", "_iam_member", "_iam_binding"},
	read: func(out *grants, root node) {
		root.walk(nil, func(at []string, mapping node) {
			who := policyHolder(out.file.Path, at)
			statements := mapping.all("Statement", "statement")
			if len(statements) > 0 {
				out.add(grant{holder: who, effect: exists})
			}
			for _, statement := range statements {
				readStatement(out, who, statement)
			}
			readManagedPolicies(out, who, mapping)
			if len(at) == 1 && strings.HasPrefix(at[0], "resource.google_") {
				readGoogleBinding(out, who, mapping)
			}
		})
	},
}

// policyHolder names a policy after its Terraform or CloudFormation resource, or else after its file.
func policyHolder(file string, at []string) holder {
	switch {
	case len(at) > 0 && (strings.HasPrefix(at[0], "resource.") || strings.HasPrefix(at[0], "data.")):
		return holder{id: path.Dir(file) + " " + at[0], name: strings.TrimPrefix(at[0], "resource.")}
	case len(at) > 1 && at[0] == "Resources":
		return holder{id: file + " " + at[1], name: at[1]}
	}
	return holder{id: file + " " + strings.Join(at, "."), name: "The IAM policy"}
}

func readStatement(out *grants, who holder, statement node) {
	limits := conditions(statement)
	conditional := len(limits) > 0
	// NotAction means every action but those, and the same goes for the others.
	listed := func(not string, keys ...string) []node {
		if except := statement.all("Not"+keys[0], not); len(except) > 0 {
			for _, item := range except {
				limits["!"+not] = append(limits["!"+not], strings.ToLower(item.text()))
			}
			return []node{literal("*", except[0].line())}
		}
		return statement.all(keys...)
	}
	actions, resources := listed("not_actions", "Action", "actions"), listed("not_resources", "Resource", "resources")
	effect := orLiteral(statement.all("Effect", "effect"), "Allow")[0]
	out.product(func(picked []node) {
		action, resource, principal := picked[0].text(), picked[1].text(), picked[2].text()
		what := "`" + action + "`"
		if resource != "" {
			what += " on `" + resource + "`"
		}
		if principal != "" {
			what += " for `" + principal + "`"
		}
		g := grant{
			holder: who, parts: []string{strings.ToLower(action), resource, principal}, limits: limits,
			line: out.newest(picked[0], picked[1], picked[2], effect), says: "now allows " + what,
		}
		if strings.EqualFold(effect.text(), "Deny") {
			g.effect, g.says = restricts, "no longer denies "+what
		} else if !conditional {
			g.danger = iamDanger(g.parts[0], resource, principal)
		}
		out.add(g)
	}, actions, orLiteral(resources, ""), orLiteral(principals(statement, listed("not_principals", "Principal")), ""))
}

func principals(statement node, written []node) []node {
	var found []node
	for _, principal := range written {
		if principal.scalar() != "" {
			found = append(found, principal)
		}
		found = append(found, principal.all("AWS", "Service", "Federated", "CanonicalUser")...)
	}
	for _, block := range statement.all("principals") {
		found = append(found, block.all("identifiers")...)
	}
	return found
}

func conditions(statement node) map[string][]string {
	limits := map[string][]string{}
	limit := func(operator, key string, values node) {
		name := operator + " " + strings.ToLower(key)
		if strings.Contains(operator, "Not") {
			name = "!" + name
		}
		limits[name] = append(limits[name], values.texts()...)
	}
	for operator, keys := range statement.get("Condition").fields() {
		for key, values := range keys.fields() {
			limit(operator.text(), key.text(), values)
		}
	}
	for _, block := range statement.all("condition") {
		limit(block.get("test").text(), block.get("variable").text(), block.get("values"))
	}
	return limits
}

// escalating lists actions with which a holder can give itself more.
var escalating = []string{
	"iam:passrole", "iam:createpolicyversion", "iam:createaccesskey", "iam:updateassumerolepolicy", "sts:assumerole",
	"iam:attachrolepolicy", "iam:attachuserpolicy", "iam:attachgrouppolicy", "iam:putrolepolicy", "iam:putuserpolicy", "iam:putgrouppolicy",
}

func iamDanger(action, resource, principal string) string {
	switch {
	case principal == "*":
		return "that is anyone on the internet"
	case principal != "":
		return "" // in a resource's own policy, * means only that resource
	case action == "*" || action == "*:*":
		return "that is every action"
	case resource != "*":
		return ""
	case strings.HasSuffix(action, ":*"):
		return "that is full control of the service"
	case slices.ContainsFunc(escalating, func(name string) bool { return matches(action, name) }):
		return "that lets it gain rights that it was not given"
	}
	return ""
}

func readManagedPolicies(out *grants, who holder, mapping node) {
	for _, arn := range mapping.all("ManagedPolicyArns", "managed_policy_arns", "policy_arn") {
		name := path.Base(arn.text())
		g := grant{holder: who, parts: []string{arn.text()}, line: arn.line(), says: fmt.Sprintf("now attaches `%s`", name)}
		if slices.Contains([]string{"AdministratorAccess", "PowerUserAccess", "IAMFullAccess"}, name) {
			g.danger = "that is an administrator's policy"
		}
		out.add(g)
	}
}

func readGoogleBinding(out *grants, who holder, resource node) {
	out.product(func(picked []node) {
		role, member := picked[0].text(), picked[1].text()
		g := grant{holder: who, parts: []string{role, member}, line: out.newest(picked...), says: fmt.Sprintf("now gives `%s` to `%s`", role, member)}
		switch {
		case member == "allUsers" || member == "allAuthenticatedUsers":
			g.danger = "that is anyone on the internet"
		case role == "roles/owner" || role == "roles/editor":
			g.danger = "that is an administrator's role"
		}
		out.add(g)
	}, resource.all("role"), resource.all("member", "members"))
}
