package permissions

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var pod = reader{
	rule: "pod",
	hints: []string{
		"privileged", "hostNetwork", "hostPID", "hostIPC", "hostPath", "ecurityContext", "services:",
	},
	read: func(out *grants, root node) {
		kind := root.get("kind").scalar()
		switch {
		case strings.HasSuffix(kind, "Policy"), strings.HasSuffix(kind, "Constraints"), kind == "CustomResourceDefinition":
			// These speak about pods, and run none.
		case kind == "" && root.get("services").present():
			for name, service := range root.get("services").fields() {
				readService(out, holder{id: out.file.Path + " " + name.text(), name: "Service " + name.text()}, service)
			}
		default:
			readWorkload(out, root)
		}
	},
}

const takesOverHost = "whoever controls the container controls its host"

// setting reports the settings of one container, or of one pod.
type setting struct {
	out *grants
	who holder
}

func (s setting) allow(at node, what, danger string) {
	s.out.add(grant{holder: s.who, parts: []string{what}, line: at.line(), says: "now has `" + what + "`", danger: danger})
}

func (s setting) restrict(at node, what string) {
	s.out.add(grant{holder: s.who, effect: restricts, parts: []string{what}, line: at.line(), says: "no longer has `" + what + "`"})
}

func (s setting) capabilities(added, dropped []node) {
	for _, capability := range added {
		name := strings.TrimPrefix(strings.ToUpper(capability.text()), "CAP_")
		g := grant{holder: s.who, parts: []string{"capability", name}, line: capability.line(), says: "now has the capability `" + name + "`"}
		if slices.Contains([]string{"ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_RAWIO", "DAC_READ_SEARCH"}, name) {
			g.danger = takesOverHost
		}
		if name == "ALL" {
			g.parts[1] = "*"
		}
		s.out.add(g)
	}
	for _, capability := range dropped {
		if strings.EqualFold(capability.text(), "ALL") {
			s.restrict(capability, "drop: ALL")
		}
	}
}

func (s setting) mount(at node, hostPath string) {
	hostPath = path.Clean(hostPath)
	g := grant{
		holder: s.who, parts: []string{"mount", strings.TrimSuffix(hostPath, "/") + "/*"}, line: at.line(),
		says: fmt.Sprintf("now mounts `%s` of its host", hostPath),
	}
	if slices.Contains([]string{"/", "/etc", "/root", "/home", "/proc", "/dev", "/run", "/var", "/var/run", "/var/lib", "/var/lib/kubelet", "/etc/kubernetes"}, hostPath) ||
		slices.Contains([]string{"docker.sock", "containerd.sock", "crio.sock", "podman.sock"}, path.Base(hostPath)) {
		g.danger = takesOverHost
	}
	s.out.add(g)
}

// readWorkload looks at any depth, so it also serves custom resources, patches and a chart's values.
func readWorkload(out *grants, root node) {
	who := objectHolder(root)
	if who.name == "" {
		who = holder{id: out.file.Path, name: "A pod"}
	}
	workload := setting{out, who}
	out.add(grant{holder: who, effect: exists})
	root.walk(nil, func(at []string, mapping node) {
		for _, key := range []string{"hostNetwork", "hostPID", "hostIPC"} {
			if value := mapping.get(key); value.isTrue() {
				workload.allow(value, key+": true", "that takes away its isolation from the host")
			}
		}
		if hostPath := mapping.get("hostPath", "path"); hostPath.scalar() != "" {
			workload.mount(hostPath, hostPath.scalar())
		}
		contexts := mapping.all("securityContext", "containerSecurityContext", "podSecurityContext")
		if len(contexts) == 0 && !mapping.get("image").present() {
			return
		}
		container := setting{out, holder{id: who.id + " " + strings.Join(at, "."), name: who.name}}
		out.add(grant{holder: container.who, effect: exists})
		for _, context := range contexts {
			readSecurityContext(workload, container, context)
		}
	})
}

func readSecurityContext(workload, container setting, context node) {
	if value := context.get("privileged"); value.isTrue() {
		container.allow(value, "privileged: true", takesOverHost)
	}
	container.capabilities(context.get("capabilities").all("add"), context.get("capabilities").all("drop"))
	if value := context.get("allowPrivilegeEscalation"); value.isTrue() {
		container.allow(value, "allowPrivilegeEscalation: true", "")
	} else if value.isFalse() {
		container.restrict(value, "allowPrivilegeEscalation: false")
	}
	// These two may be set for the pod or for a container, and moving them widens nothing.
	if value := context.get("runAsUser"); value.scalar() == "0" {
		workload.allow(value, "runAsUser: 0", "")
	}
	if value := context.get("runAsNonRoot"); value.isTrue() {
		workload.restrict(value, "runAsNonRoot: true")
	}
}

// readService reads one service of a Compose file.
func readService(out *grants, who holder, service node) {
	s := setting{out, who}
	out.add(grant{holder: who, effect: exists})
	if value := service.get("privileged"); value.isTrue() {
		s.allow(value, "privileged: true", takesOverHost)
	}
	for _, key := range []string{"network_mode", "pid", "ipc", "userns_mode"} {
		if value := service.get(key); value.scalar() == "host" {
			s.allow(value, key+": host", map[string]string{"pid": takesOverHost}[key])
		}
	}
	if value := service.get("user"); slices.Contains([]string{"root", "0", "0:0", "root:root"}, value.scalar()) {
		s.allow(value, "user: root", "")
	}
	for _, option := range service.all("security_opt") {
		if strings.HasSuffix(option.text(), "unconfined") {
			s.allow(option, option.text(), "")
		}
	}
	s.capabilities(service.all("cap_add"), service.all("cap_drop"))
	for _, volume := range service.all("volumes") {
		source, _, bound := strings.Cut(volume.scalar(), ":")
		if !bound {
			source = volume.get("source").scalar()
		}
		if strings.HasPrefix(source, "/") {
			s.mount(volume, source)
		}
	}
}
