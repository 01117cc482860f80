---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reviewprofiles.assay.dev
spec:
  group: assay.dev
  names:
    categories:
    - assay
    kind: ReviewProfile
    listKind: ReviewProfileList
    plural: reviewprofiles
    shortNames:
    - rprof
    singular: reviewprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.models[0].model
      name: Model
      type: string
    - jsonPath: .spec.budget.tokensPerRun
      name: Budget
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ReviewProfile says how to review: with which models, within what budget, and
          behind which gates. One model and nothing else is a complete profile. A run
          pins its profile when it starts, so edits affect only later runs.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: spec says how to review.
            properties:
              advisories:
                description: |-
                  advisories says where to look up the dependencies that a change adds. Unset,
                  they are not looked up, and no package name leaves the cluster.
                properties:
                  api:
                    description: |-
                      api is the base URL of an OSV service, such as https://api.osv.dev. It is sent
                      the names and versions of added packages.
                    maxLength: 2048
                    pattern: ^https?://[^/@ ]+(/[^ ]*)?$
                    type: string
                  database:
                    description: |-
                      database is the URL of a copy of OSV that holds ECOSYSTEM/all.zip. For
                      `assay review` it may be a directory. No package name is sent.
                    maxLength: 2048
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set either api or database
                  rule: has(self.api) != has(self.database)
              agents:
                description: |-
                  agents are your own reviewers, which follow the task contract. They call models
                  through the gateway, within the budget, and their findings are verified.
                items:
                  description: |-
                    Program is a command that runs as a task: in a Job of its own image or, for
                    `assay review`, from PATH.
                  properties:
                    command:
                      description: command is the program and its arguments. No shell
                        reads it.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    image:
                      description: image holds the command. It needs no shell, and
                        runs as a user who is not root.
                      maxLength: 512
                      type: string
                    name:
                      description: name is the source of its findings.
                      maxLength: 24
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    paths:
                      description: |-
                        paths are globs. The program runs only for a change to such a file, and only its
                        findings in them count. Unset, any file will do.
                      items:
                        maxLength: 256
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: set
                  required:
                  - name
                  type: object
                maxItems: 4
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              budget:
                default: {}
                description: budget limits what a run may spend.
                properties:
                  perNamespace:
                    description: perNamespace holds for the runs of each namespace
                      that uses the profile.
                    properties:
                      tokensPerDay:
                        description: tokensPerDay is the most tokens in a day.
                        format: int64
                        minimum: 0
                        type: integer
                      tokensPerMonth:
                        description: tokensPerMonth is the most tokens in a month.
                        format: int64
                        minimum: 0
                        type: integer
                    type: object
                  tokensPerDay:
                    description: tokensPerDay is the most tokens in a day.
                    format: int64
                    minimum: 0
                    type: integer
                  tokensPerMonth:
                    description: tokensPerMonth is the most tokens in a month.
                    format: int64
                    minimum: 0
                    type: integer
                  tokensPerRun:
                    default: 500000
                    description: |-
                      tokensPerRun is the most input and output tokens that one run may spend, across
                      its Jobs, retries and restarts. Files that it leaves unread need a human.
                    format: int64
                    minimum: 1
                    type: integer
                type: object
              evidence:
                default: {}
                description: evidence says what reviewers are given, and what they
                  cannot do without.
                properties:
                  required:
                    description: |-
                      required lists sources without which the reviewer does not run. While one is
                      missing, no token is spent and the change needs a human.
                    items:
                      enum:
                      - rules
                      - intent
                      - conventions
                      - context
                      - dependencies
                      type: string
                    maxItems: 5
                    type: array
                    x-kubernetes-list-type: set
                  toolSteps:
                    default: 4
                    description: |-
                      toolSteps is how many rounds of read-only tool calls a model may make before
                      it must answer. 0 offers no tools.
                    format: int32
                    maximum: 32
                    minimum: 0
                    type: integer
                type: object
              gates:
                default: {}
                description: gates says where a run waits for a person.
                properties:
                  publish:
                    description: publish, if true, holds a reviewed run until a person
                      has read its findings.
                    type: boolean
                  requiredBuilds:
                    description: |-
                      requiredBuilds names statuses or check runs of the forge; * stands for any text. A run
                      of a pull request or a watched branch waits for them, up to timeout, and is Blocked
                      without a model call if one failed. Assay's own status never counts.
                    items:
                      maxLength: 256
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                  spend:
                    default: {}
                    description: spend holds a run before any model is called.
                    properties:
                      aboveTokens:
                        description: aboveTokens opens the gate when the estimate
                          is higher. Unset, no estimate does.
                        format: int64
                        minimum: 1
                        type: integer
                      untrustedAuthors:
                        default: true
                        description: |-
                          untrustedAuthors opens the gate for a pull request from a fork whose author
                          cannot write to the repository.
                        type: boolean
                    type: object
                  timeout:
                    description: |-
                      timeout fails a run that has waited this long at one gate. Unset, it waits
                      without end.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s, such as 30m or 72h
                      rule: self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$')
                        && duration(self) >= duration('1s')
                  verdict:
                    default: Wait
                    description: |-
                      verdict says what a verdict of NeedsHuman does: Wait for a decision, Fail the
                      run, or Pass, which succeeds and keeps the verdict.
                    enum:
                    - Wait
                    - Fail
                    - Pass
                    type: string
                type: object
              instructions:
                description: instructions are added to the reviewer's prompt for every
                  change.
                maxLength: 8000
                type: string
              jobs:
                default: {}
                description: jobs says how tasks run.
                properties:
                  annotations:
                    additionalProperties:
                      description: Text is the value of a label or an annotation.
                      maxLength: 1024
                      type: string
                    description: annotations are added to each pod.
                    maxProperties: 32
                    type: object
                  imagePullSecrets:
                    description: imagePullSecrets name Secrets in the run's namespace.
                    items:
                      description: SecretReference names a Secret in the same namespace.
                      properties:
                        name:
                          description: name is the Secret's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  labels:
                    additionalProperties:
                      description: Text is the value of a label or an annotation.
                      maxLength: 1024
                      type: string
                    description: |-
                      labels are added to each Job and pod, such as kueue.x-k8s.io/queue-name. The time for
                      which Kueue holds a Job does not count.
                    maxProperties: 32
                    type: object
                  nodeSelector:
                    additionalProperties:
                      description: Text is the value of a label or an annotation.
                      maxLength: 1024
                      type: string
                    description: nodeSelector is that of each pod.
                    maxProperties: 32
                    type: object
                  priorityClassName:
                    description: priorityClassName is that of each pod.
                    maxLength: 253
                    type: string
                  programUser:
                    default: 65532
                    description: |-
                      programUser is the UID of the containers of linters and agents, whose images often name
                      root. 0 leaves it to the image or the platform, as OpenShift needs.
                    format: int64
                    minimum: 0
                    type: integer
                  resources:
                    description: |-
                      resources are those of each task's container. Unset, it requests 50m of CPU and
                      128Mi of memory, and is limited to 2Gi of memory.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  retries:
                    default: 2
                    description: |-
                      retries is how often a task's pod may crash and be replaced. Evictions do not
                      count. Answers that were paid for come from the reply cache.
                    format: int32
                    maximum: 10
                    minimum: 0
                    type: integer
                  runtimeClassName:
                    description: runtimeClassName is that of each pod, such as a sandbox's.
                    maxLength: 253
                    type: string
                  timeout:
                    default: 20m
                    description: timeout limits one task, with its retries.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s, such as 90s or 20m
                      rule: self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$')
                        && duration(self) >= duration('1s')
                  tolerations:
                    description: tolerations are those of each pod.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              lanes:
                default: {}
                description: lanes switches what a review looks at beside the diff.
                properties:
                  actionlint:
                    default: true
                    description: actionlint checks changed CI workflows. It needs
                      no Job.
                    type: boolean
                  consumers:
                    default: {}
                    description: |-
                      consumers says where to look for users of routes, protobuf, exported names and
                      flags that a change removes or alters.
                    properties:
                      enabled:
                        default: true
                        description: |-
                          enabled switches the lane. With nowhere named to search, it checks that a
                          breaking change touches the changelog or the version.
                        type: boolean
                      organization:
                        description: |-
                          organization searches the code of the GitHub organisation that owns the run's
                          repository, with that repository's credential.
                        type: boolean
                      repositories:
                        description: |-
                          repositories names ReviewRepositories in the run's namespace, whose default branches
                          are searched. For `assay review`, each is a checkout of that name beside this one.
                        items:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  history:
                    default: true
                    description: |-
                      history blames the guards that a change deletes or weakens, and raises those
                      that an incident's fix introduced. It needs no model.
                    type: boolean
                  knowledge:
                    description: |-
                      knowledge are MCP servers that hold the organisation's decisions and incidents.
                      The reviewer queries them through the manager.
                    items:
                      description: KnowledgeServer is an MCP server, reached over
                        streamable HTTP.
                      properties:
                        caBundle:
                          description: caBundle is PEM certificates to trust for url,
                            beside the system's.
                          maxLength: 32768
                          type: string
                        name:
                          description: name identifies the server to the model, and
                            in the report.
                          maxLength: 24
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        secretRef:
                          description: |-
                            secretRef names a Secret with the key token, which is sent as a bearer token. Only
                            the manager reads it.
                          properties:
                            name:
                              description: name is the Secret's name.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                        tools:
                          description: tools are the only ones that the reviewer may
                            call. List only tools that read.
                          items:
                            maxLength: 128
                            type: string
                          maxItems: 8
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        url:
                          description: url is the server's endpoint.
                          maxLength: 2048
                          pattern: ^https?://[^/@ ]+(/[^ ]*)?$
                          type: string
                      required:
                      - name
                      - tools
                      - url
                      type: object
                    maxItems: 4
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  misses:
                    default: true
                    description: misses shows the reviewer the matching entries of
                      the repository's miss ledger.
                    type: boolean
                  practices:
                    default: true
                    description: practices shows the reviewer the checklists for the
                      surfaces that a change touches.
                    type: boolean
                  specs:
                    description: |-
                      specs are globs of specifications in the repository. With any, one more model call
                      holds the change against them.
                    items:
                      maxLength: 256
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                type: object
              linters:
                description: linters run beside the slices. Their findings skip the
                  verifier.
                items:
                  description: |-
                    Linter is a program whose diagnostics, where they are about the change, become
                    findings. The names tflint, hadolint, buf, shellcheck and golangci-lint are presets,
                    which fill in all that is left unset.
                  properties:
                    blocking:
                      description: blocking makes its errors block the change. Otherwise
                        they are Warnings.
                      type: boolean
                    command:
                      description: command is the program and its arguments. No shell
                        reads it.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    config:
                      description: |-
                        config are globs of its configuration files. It sees the base's, so that a change
                        cannot switch off what judges it.
                      items:
                        maxLength: 256
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: set
                    exitCodes:
                      description: |-
                        exitCodes are those, beside 0, with which it reports findings. Any other is a
                        fault, and so is one of these with no findings. Unset, it is 1.
                      items:
                        format: int32
                        type: integer
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: set
                    format:
                      description: format is that of its standard output.
                      enum:
                      - SARIF
                      - RDJSON
                      - Checkstyle
                      - Buf
                      type: string
                    image:
                      description: image holds the command. It needs no shell, and
                        runs as a user who is not root.
                      maxLength: 512
                      type: string
                    name:
                      description: name is the source of its findings.
                      maxLength: 24
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    paths:
                      description: |-
                        paths are globs. The program runs only for a change to such a file, and only its
                        findings in them count. Unset, any file will do.
                      items:
                        maxLength: 256
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: set
                  required:
                  - name
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              models:
                description: |-
                  models are the language models that a run may call. The first one reviews.
                  With none, only the checks run, and any change with files to read needs a human.
                items:
                  description: Model is a language model, and how to reach it.
                  properties:
                    caBundle:
                      description: caBundle is PEM certificates to trust for url,
                        beside the system's.
                      maxLength: 32768
                      type: string
                    concurrency:
                      default: 16
                      description: concurrency is the most calls in flight to the
                        endpoint, across all runs.
                      format: int32
                      maximum: 256
                      minimum: 1
                      type: integer
                    contextTokens:
                      description: |-
                        contextTokens is the model's window. Set it for a small model, so that slices
                        fit at the first try. Unset, a slice that overflows is split and sent again.
                      format: int32
                      minimum: 4096
                      type: integer
                    fallback:
                      description: fallback names the entry to ask when this one is
                        down or out of quota.
                      maxLength: 63
                      type: string
                    maxOutputTokens:
                      description: |-
                        maxOutputTokens caps one answer, reasoning included. An answer that is cut
                        short is asked for again with a higher cap or a smaller slice. Unset, it is
                        8192, or a quarter of contextTokens if that is less.
                      format: int32
                      maximum: 128000
                      minimum: 256
                      type: integer
                    model:
                      description: model is the provider's name for the model.
                      maxLength: 256
                      minLength: 1
                      type: string
                    name:
                      description: name identifies the entry within the profile.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    price:
                      description: price lets a run's status show what it cost.
                      properties:
                        cachedInput:
                          description: cachedInput is that of a million which the
                            provider read from its cache. Unset, it is input.
                          maxLength: 13
                          pattern: ^[0-9]{1,6}(\.[0-9]{1,6})?$
                          type: string
                        input:
                          description: input is the price of a million input tokens.
                          maxLength: 13
                          pattern: ^[0-9]{1,6}(\.[0-9]{1,6})?$
                          type: string
                        output:
                          description: output is the price of a million output tokens.
                          maxLength: 13
                          pattern: ^[0-9]{1,6}(\.[0-9]{1,6})?$
                          type: string
                      required:
                      - input
                      - output
                      type: object
                    provider:
                      description: |-
                        provider is the API that the endpoint speaks. OpenAI stands for any compatible
                        server, such as Azure, vLLM, llama.cpp, Ollama or OpenRouter.
                      enum:
                      - OpenAI
                      - Anthropic
                      type: string
                    reasoningEffort:
                      description: reasoningEffort is passed to a reasoning model.
                        Unset, none is sent.
                      enum:
                      - none
                      - minimal
                      - low
                      - medium
                      - high
                      - xhigh
                      - max
                      type: string
                    secretRef:
                      description: |-
                        secretRef names a Secret with the key apiKey. Only the manager reads it.
                        Unset, no key is sent.
                      properties:
                        name:
                          description: name is the Secret's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    temperature:
                      description: |-
                        temperature is a decimal from 0 to 2, in quotes. Unset, none is sent, which
                        reasoning models require.
                      maxLength: 8
                      pattern: ^([01](\.[0-9]+)?|2(\.0+)?)$
                      type: string
                    url:
                      description: |-
                        url is the base of the API, such as https://api.openai.com/v1 or
                        https://api.anthropic.com. Unset, it is the provider's own.
                      maxLength: 2048
                      type: string
                      x-kubernetes-validations:
                      - message: must be an http or https URL without credentials;
                          put the key in secretRef
                        rule: self.matches('^https?://[^/@ ]+(/[^ ]*)?$')
                  required:
                  - model
                  - name
                  - provider
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: a fallback must be the name of another entry in models
                  rule: self.all(m, !has(m.fallback) || m.fallback != m.name && self.exists(o,
                    o.name == m.fallback))
              reviewers:
                default: {}
                description: reviewers says who reads a slice, and how closely.
                properties:
                  depth:
                    default: Standard
                    description: |-
                      depth is Standard, or Deep, which gives each file of a large or risky slice a pass
                      of its own beside the pass over the whole. That at least doubles such a slice's cost.
                    enum:
                    - Standard
                    - Deep
                    type: string
                  isolated:
                    description: |-
                      isolated are the reviewers of Isolated mode. Unset, they are two on the first
                      model: logic, and risk. One that fails is disclosed; if all do, the slice fails.
                    items:
                      description: Reviewer is one of several that read a slice in
                        isolation.
                      properties:
                        focus:
                          description: focus is added to its instructions. Two reviewers
                            on one model must differ in it.
                          maxLength: 2000
                          type: string
                        model:
                          description: model is the name of an entry in models. Unset,
                            it is the first.
                          maxLength: 63
                          type: string
                        name:
                          description: name is the source of its findings.
                          maxLength: 24
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 4
                    minItems: 2
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  mode:
                    default: Single
                    description: |-
                      mode is Single, in which the first model reads each slice, or Isolated, in which
                      several reviewers do, blind to each other. A run may override it.
                    enum:
                    - Single
                    - Isolated
                    type: string
                type: object
              sharedWith:
                description: |-
                  sharedWith are globs of the namespaces that may use this profile when they have none
                  of its name. It counts only in the manager's namespace. They never see its keys.
                items:
                  maxLength: 63
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: set
              slices:
                default: {}
                description: slices says how a change is divided among Jobs.
                properties:
                  maxTokens:
                    default: 32000
                    description: |-
                      maxTokens is the most tokens of diff and context in one slice. A model's
                      contextTokens may lower it. Slices are filled to about three quarters of it,
                      and further only if that saves a round of them.
                    format: int32
                    maximum: 500000
                    minimum: 256
                    type: integer
                  parallelism:
                    default: 8
                    description: parallelism is the most slices that one run reviews
                      at once.
                    format: int32
                    maximum: 64
                    minimum: 1
                    type: integer
                  refine:
                    description: |-
                      refine lets the model regroup a change of several slices, for one more call.
                      A grouping that drops, repeats or invents a file is ignored.
                    type: boolean
                type: object
              timeout:
                default: 1h
                description: |-
                  timeout limits a run's working time. Time spent queued, suspended or at a gate
                  does not count. When it passes, the files that are still unread are Failed.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1s, such as 30m or 1h30m
                  rule: self.matches('^([0-9]{1,5}([.][0-9]+)?(ms|s|m|h))+$') && duration(self)
                    >= duration('1s')
              verifier:
                description: |-
                  verifier chooses the model that checks each Critical and Warning in a fresh
                  context. Unset, it is the first model.
                properties:
                  model:
                    description: model is the name of an entry in models.
                    maxLength: 63
                    type: string
                required:
                - model
                type: object
            type: object
            x-kubernetes-validations:
            - message: verifier.model must be the name of an entry in models
              rule: '!has(self.verifier) || has(self.models) && self.models.exists(m,
                m.name == self.verifier.model)'
          status:
            default:
              observedGeneration: -1
            description: |-
              status says whether runs can use the profile. The reasons of Ready are
              Valid, InvalidProfile and SecretNotFound.
            properties:
              conditions:
                description: conditions say whether the object is Ready and, if not,
                  why.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: |-
                  observedGeneration is the generation that the status describes. It is -1
                  until the controller has seen the object.
                format: int64
                type: integer
              probed:
                description: probed is the value of the annotation assay.dev/probe
                  that the condition ModelsAnswer is about.
                maxLength: 256
                type: string
              spending:
                description: spending is counted while the budget has a daily or a
                  monthly cap.
                properties:
                  date:
                    description: date is the day of the last count, such as 2027-01-31.
                    maxLength: 10
                    type: string
                  namespaces:
                    description: namespaces are those that spent any in that month.
                    items:
                      description: Spender is one namespace's tokens.
                      properties:
                        day:
                          description: day counts those of the date.
                          format: int64
                          type: integer
                        month:
                          description: month counts those of its month.
                          format: int64
                          type: integer
                        name:
                          description: name is the namespace.
                          maxLength: 63
                          type: string
                      required:
                      - day
                      - month
                      - name
                      type: object
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - date
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
