apiVersion: v2
name: assay
description: Reviews code changes with deterministic checks and language models.
type: application
version: 0.1.0
appVersion: dev
kubeVersion: ">=1.32.0-0"
keywords: [code-review, operator]
annotations:
  artifacthub.io/license: Apache-2.0
