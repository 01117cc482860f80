apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-manager
  namespace: system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: assay
      app.kubernetes.io/component: manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: assay
        app.kubernetes.io/component: manager
    spec:
      serviceAccountName: assay-manager
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: manager
        image: localhost/assay:dev
        imagePullPolicy: IfNotPresent
        command: [/usr/local/bin/manager]
        args:
        - --worker-image=$(WORKER_IMAGE)
        - --worker-image-pull-policy=IfNotPresent
        - --service-name=assay
        - --store-dir=/store
        env:
        - name: WORKER_IMAGE
          value: localhost/assay:dev
        - name: POD_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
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
          requests: {cpu: 100m, memory: 128Mi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - {name: store, mountPath: /store}
      volumes:
      - name: store
        emptyDir: {}
