- manifest:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: readers}, {apiGroup: "", kind: ServiceAccount, name: web}]
  edits:
    - {name: role made a cluster role, at: roleRef, after: {kind: ClusterRole}}

- manifest: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: reader}}
  edits:
    - {name: role changed, at: roleRef, after: {name: writer}}
    - {name: group written out, at: roleRef, after: {apiGroup: rbac.authorization.k8s.io}}
    - {name: subject added, after: {subjects: [{kind: Group, name: readers}]}}

- manifest: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 0, preemptionPolicy: PreemptLowerPriority, description: a}
  edits:
    - {name: value changed, before: {value: 10}, after: {value: 20}}
    - {name: preemption changed, after: {preemptionPolicy: Never}}

- manifest: {apiVersion: v1, kind: Node, spec: {podCIDR: 10.1.0.0/24, providerID: "example://a"}}
  edits:
    - {name: pod range changed, at: spec, after: {podCIDR: 10.2.0.0/24}}

- manifest: {apiVersion: v1, kind: Namespace}
  edits:
    - {name: labelled, at: metadata, after: {labels: {team: blue}}}
    - {name: name label written out, at: metadata, after: {labels: {kubernetes.io/metadata.name: NAME}}}

- manifest: {apiVersion: v1, kind: ServiceAccount}
  edits:
    - {name: token not mounted, after: {automountServiceAccountToken: false}}

- manifest:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.NAME.example.com}
    spec:
      group: NAME.example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions: [&v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  edits:
    - {name: scope changed, at: spec, after: {scope: Cluster}}
    - {name: kind changed, at: spec.names, after: {kind: Gadget}}
    - {name: short name added, at: spec.names, after: {shortNames: [wd]}}
    - {name: defaults written out, at: spec, after: {conversion: {strategy: None}, names: {singular: widget, listKind: WidgetList}}}
    - {name: version added, at: spec, after: &two {versions: [*v1, {<<: *v1, name: v2, storage: false}]}}
    - {name: unstored version dropped, at: spec, before: *two}
    - {name: storage moved, at: spec, after: {versions: [{<<: *v1, storage: false}, {<<: *v1, name: v2}]}}
    - {name: stored version dropped, at: spec, after: {versions: [{<<: *v1, name: v2}]}}

- given:
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: databases.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: databases, kind: Database}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      size: {type: integer}
                      engine: {type: string, x-kubernetes-validations: &frozen [{rule: self == oldSelf}]}
                      zones: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: oldSelf==self}]}
                      owners: {type: array, items: {type: string}, x-kubernetes-list-type: set, x-kubernetes-validations: *frozen}
                      keys: {type: object, maxProperties: 9, additionalProperties: {type: string, maxLength: 9, x-kubernetes-validations: *frozen}}
                      network:
                        type: object
                        x-kubernetes-validations: *frozen
                        properties: {name: {type: string}, port: {type: integer}}
  manifest:
    apiVersion: example.com/v1
    kind: Database
    spec: {size: 1, engine: a, zones: [a, b], owners: [a, b], keys: {a: b}, network: {name: a, port: 1}}
  edits:
    - {name: free field changed, at: spec, after: {size: 2}}
    - {name: frozen field changed, at: spec, after: {engine: b}}
    - {name: frozen field set late, at: spec, before: {engine: null}}
    - {name: frozen field removed, at: spec, after: {engine: null}}
    - {name: frozen list reordered, at: spec, after: {zones: [b, a]}}
    - {name: frozen set reordered, at: spec, after: {owners: [b, a]}}
    - {name: frozen entry changed, at: spec.keys, after: {a: c}}
    - {name: entry added, at: spec.keys, after: {c: d}}
    - {name: frozen block changed, at: spec.network, after: {port: 2}}
    - {name: wrong type, at: spec, after: {size: big}}
