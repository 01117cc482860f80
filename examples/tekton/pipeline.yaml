# This step is a CustomRun, which Assay's manager runs. It holds no pod while it waits for approval.
apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: review
spec:
  params: [{name: repository}, {name: base}, {name: head}]
  results:
    - {name: verdict, value: $(tasks.review.results.verdict)}
  tasks:
    - name: review
      taskRef: {apiVersion: assay.dev/v1alpha1, kind: ReviewRun}
      params:
        - {name: repository, value: $(params.repository)}
        - {name: base, value: $(params.base)}
        - {name: head, value: $(params.head)}
