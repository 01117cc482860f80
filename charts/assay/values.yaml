# The manager and the Jobs run the same image.
image:
  repository: localhost/assay
  tag: dev
  pullPolicy: IfNotPresent
# For the manager's pod. A Job pulls with the Secrets of its own namespace's service account.
imagePullSecrets: []

crds:
  # Install and upgrade the CRDs with the release.
  enabled: true
  # Leave them on uninstall. Deleting a CRD deletes every review of its kind.
  keep: true

# One manager is active; the others stand by.
replicas: 1
# Runs past this number wait in the queue.
maxActiveRuns: 20
# The most of those in one namespace, or 0 for no such limit.
maxActiveRunsPerNamespace: 0
# The only namespaces to serve, and to have rights in, beside the manager's own. Empty, it serves all.
watchNamespaces: []
# Globs of the hosts that repositories may be on. Empty, any will do.
allowedHosts: []
networkPolicy:
  # In these namespaces, review pods reach only the manager and DNS.
  namespaces: []
  dnsNamespace: kube-system
# How long a Secret, image or profile may be missing before the run fails.
gracePeriod: 5m

# The cache of evidence and model replies. Losing it costs time and tokens, never a result.
store:
  size: 2Gi
  # A PersistentVolumeClaim to use in place of an emptyDir. Most need podSecurityContext.fsGroup.
  existingClaim: ""

# More variables for the manager, such as HTTPS_PROXY, NO_PROXY and OTEL_EXPORTER_OTLP_ENDPOINT.
env: []
resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 1Gi

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault

nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
topologySpreadConstraints: []
priorityClassName: ""
