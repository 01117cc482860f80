# This step acts with its own service account's rights, and holds its pod while it waits for approval.
apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: assay
spec:
  params:
    - {name: repository}
    - {name: base}
    - {name: head}
    - {name: advisory, default: "false"}
  results: [{name: run}, {name: verdict}, {name: reason}, {name: open}, {name: critical}, {name: warning}]
  steps:
    - name: review
      image: localhost/assay:dev
      command: [/usr/local/bin/assay, run]
      args:
        - --repository=$(params.repository)
        - --base=$(params.base)
        - --head=$(params.head)
        - --advisory=$(params.advisory)
        - --results=/tekton/results
