apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.store.existingClaim }}
  # The old pod must let go of the volume before a new one on another node can have it.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels:
      {{- include "assay.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "assay.selector" . | fromYaml) (include "assay.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: assay-manager
      enableServiceLinks: false
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
      - name: manager
        image: {{ include "assay.image" . | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        command: [/usr/local/bin/manager]
        args:
        - {{ printf "--worker-image=%s" (include "assay.image" .) | quote }}
        - --worker-image-pull-policy={{ .Values.image.pullPolicy }}
        - --service-name=assay
        - --store-dir=/store
        - --store-size={{ .Values.store.size }}
        - --max-active-runs={{ int .Values.maxActiveRuns }}
        - --max-active-runs-per-namespace={{ int .Values.maxActiveRunsPerNamespace }}
        - --grace-period={{ .Values.gracePeriod }}
        {{- range .Values.watchNamespaces }}
        - {{ printf "--watch-namespace=%s" . | quote }}
        {{- end }}
        {{- range .Values.allowedHosts }}
        - {{ printf "--allowed-host=%s" . | quote }}
        {{- end }}
        env:
        - name: POD_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        {{- with .Values.env }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        ports:
        - {name: worker-api, containerPort: 8443}
        - {name: webhooks, containerPort: 8082}
        - {name: metrics, containerPort: 8080}
        - {name: health, containerPort: 8081}
        startupProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 1
          failureThreshold: 120
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - {name: store, mountPath: /store}
      volumes:
      - name: store
        {{- with .Values.store.existingClaim }}
        persistentVolumeClaim: {claimName: {{ quote . }}}
        {{- else }}
        emptyDir: {}
        {{- end }}
