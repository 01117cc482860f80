---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: reviewrepositories.assay.dev
spec:
  group: assay.dev
  names:
    categories:
    - assay
    kind: ReviewRepository
    listKind: ReviewRepositoryList
    plural: reviewrepositories
    shortNames:
    - rrepo
    singular: reviewrepository
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.url
      name: URL
      type: string
    - jsonPath: .spec.forge
      name: Forge
      type: string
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
          ReviewRepository says where code lives and how to get at it, so that runs name
          neither a host nor a Secret.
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
            description: spec says where the code lives.
            properties:
              apiURL:
                description: |-
                  apiURL is the base of the forge's API. Unset, it is derived from url. Set it for
                  a GitLab under a path prefix, or an SSH url whose host or port differs.
                maxLength: 2048
                pattern: ^https?://[^/@ ]+(/[^ ]*)?$
                type: string
              caBundle:
                description: caBundle is PEM certificates to trust for git and the
                  forge.
                maxLength: 32768
                type: string
              cloneSecretRef:
                description: |-
                  cloneSecretRef names a Secret with a read-only credential, which the prepare
                  Job mounts: username and password for HTTPS, identity and known_hosts for SSH.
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
              forge:
                description: |-
                  forge is the kind of server. It is needed to review a pull request by number.
                  Gitea stands for Forgejo too.
                enum:
                - GitHub
                - GitLab
                - Gitea
                type: string
              profile:
                description: profile names the ReviewProfile for runs that name none.
                  Unset, it is "default".
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              proxy:
                description: proxy is the HTTP proxy through which git and the forge
                  are reached.
                maxLength: 2048
                pattern: ^https?://[^/@ ]+/?$
                type: string
              publish:
                default: {}
                description: publish says where results go.
                properties:
                  forge:
                    default: true
                    description: |-
                      forge writes the summary, the inline comments and the status, and answers commands.
                      It needs secretRef.
                    type: boolean
                  maxInline:
                    default: 15
                    description: maxInline is the most open threads on a pull request.
                      Other findings go in the summary.
                    format: int32
                    maximum: 30
                    minimum: 0
                    type: integer
                  webhookSecretRef:
                    description: |-
                      webhookSecretRef names a Secret with the key url, to which each verdict and decision is
                      posted, and optionally the key secret, which signs it.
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
                type: object
              retention:
                default: {}
                description: retention says how long triggered runs stay.
                properties:
                  age:
                    default: 168h
                    description: age is the longest that one stays.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1m or more, such as 72h
                      rule: duration(self) >= duration('1m')
                  runs:
                    default: 50
                    description: runs is the most that stay.
                    format: int32
                    minimum: 1
                    type: integer
                type: object
              secretRef:
                description: |-
                  secretRef names a Secret with the key token: the forge's token; or, for a GitHub
                  App, with appID and privateKey. It stays in the manager.
                  Without cloneSecretRef, the manager relays read-only fetches with it.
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
              triggers:
                description: triggers start runs. Unset, only applying a ReviewRun
                  does.
                properties:
                  branches:
                    description: |-
                      branches are globs of branches to watch. Each push is reviewed against the last
                      commit that passed, starting from the commit at which the branch was first seen.
                    items:
                      maxLength: 256
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                  debounce:
                    default: 5s
                    description: debounce is how long a pushed head must stand before
                      it is reviewed.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration, such as 30s
                      rule: duration(self) >= duration('0s')
                  filters:
                    description: filters narrow the pull requests. The command "/assay
                      review" passes them all.
                    properties:
                      baseBranches:
                        description: baseBranches are globs of the branches that a
                          pull request may be meant for.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      drafts:
                        description: drafts reviews drafts too.
                        type: boolean
                      ignoreAuthors:
                        description: ignoreAuthors are the logins whose pull requests
                          are not reviewed.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: set
                      ignoreLabels:
                        description: ignoreLabels are those of which it must have
                          none.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      labels:
                        description: labels are those of which a pull request must
                          have one.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      paths:
                        description: paths are globs, one of which a changed file
                          must match.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  pollInterval:
                    description: |-
                      pollInterval is how often the forge is asked for news. Unset, it is 1m or, with a
                      webhook, 10m, which catches a lost delivery.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more, such as 30s
                      rule: duration(self) >= duration('1s')
                  pullRequests:
                    default: true
                    description: |-
                      pullRequests reviews each pull request that passes the filters, on every push. One
                      that has not changed since this resource was created is left alone.
                    type: boolean
                  webhookSecretRef:
                    description: |-
                      webhookSecretRef names a Secret with the key secret, which the forge signs its
                      webhooks with. They go to /hooks/NAMESPACE/NAME on the Service's port webhooks.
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
                type: object
              url:
                description: |-
                  url is what git clones: https://host/owner/name.git, ssh://git@host/owner/name.git
                  or git@host:owner/name.git. One that ends in /* is a pattern: the first webhook from
                  each repository below it creates a ReviewRepository that follows this one.
                maxLength: 2048
                type: string
                x-kubernetes-validations:
                - message: must be an http, https or SSH URL of a repository, without
                    a password or token; put those in a Secret
                  rule: 'self.matches(''^(https?://[^-/@ ][^/@ ]*/|ssh://([A-Za-z0-9_][-A-Za-z0-9_.]*@)?[^-/@
                    ][^/@ ]*/|[A-Za-z0-9_][-A-Za-z0-9_.]*@[^-/@: ][^/@: ]*:)[^ ?#]+$'')'
            required:
            - url
            type: object
            x-kubernetes-validations:
            - message: an SSH url needs cloneSecretRef, with the keys identity and
                known_hosts
              rule: self.url.startsWith('http') || has(self.cloneSecretRef)
            - message: apiURL needs forge
              rule: '!has(self.apiURL) || has(self.forge)'
            - message: triggers needs forge
              rule: '!has(self.triggers) || has(self.forge)'
            - message: a url that ends in /* needs triggers.webhookSecretRef
              rule: '!self.url.endsWith(''/*'') || has(self.triggers) && has(self.triggers.webhookSecretRef)'
          status:
            default:
              observedGeneration: -1
            description: |-
              status says whether runs can use the repository. The reasons of Ready are
              Valid, InvalidRepository, SecretNotFound and ProfileNotFound and, with a forge,
              CredentialRefused and RepositoryUnreachable.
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
              refusals:
                description: refusals are the latest pull requests that started no
                  run, and why.
                items:
                  description: Refusal is a head that started no run.
                  properties:
                    head:
                      description: head is the commit.
                      maxLength: 64
                      type: string
                    pullRequest:
                      description: pullRequest is its number.
                      format: int64
                      type: integer
                    reason:
                      description: reason says which filter it did not pass.
                      enum:
                      - Paused
                      - Draft
                      - BaseBranch
                      - Label
                      - Author
                      - Paths
                      type: string
                  required:
                  - head
                  - pullRequest
                  - reason
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.forge
    served: true
    storage: true
    subresources:
      status: {}
