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
# How long a Secret, image or profile may be missing before the run fails.
gracePeriod: 5m

# The cache of evidence and model replies. Losing it costs time and tokens, never a result.
store:
  size: 2Gi
  # A PersistentVolumeClaim to use in place of an emptyDir. Most need podSecurityContext.fsGroup.
  existingClaim: ""

# More variables for the manager, such as HTTPS_PROXY and NO_PROXY.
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
