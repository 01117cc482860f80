apiVersion: v1
kind: Service
metadata:
  name: assay
  namespace: system
spec:
  selector:
    app.kubernetes.io/name: assay
    app.kubernetes.io/component: manager
  ports:
  - {name: worker-api, port: 443, targetPort: worker-api}
  - {name: webhooks, port: 80, targetPort: webhooks}
  - {name: metrics, port: 8080, targetPort: metrics}
