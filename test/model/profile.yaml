apiVersion: assay.dev/v1alpha1
kind: ReviewProfile
metadata:
  name: default
spec:
  models:
    - name: main
      provider: OpenAI
      model: local
      url: http://127.0.0.1:8080/v1
      contextTokens: 8192
      maxOutputTokens: 512
      temperature: "0"
      concurrency: 1
  evidence:
    toolSteps: 0
