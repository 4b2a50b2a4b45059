- manifest: {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: one, b: ""}, binaryData: {c: b25l}}
  edits:
    - {name: labelled while immutable, at: metadata, after: {labels: {team: blue}}}
    - {name: binary data changed while immutable, after: {binaryData: {c: dHdv}}}
    - {name: edited as it becomes immutable, before: {immutable: false}, after: {data: {a: two}}}
    - {name: edited, both: {immutable: false}, after: {data: {a: two}}}

- manifest: {apiVersion: v1, kind: Secret}
  edits:
    - {name: edited, before: {stringData: {a: one}}, after: {stringData: {a: two}}}
    - {name: type written out, after: {type: Opaque}}
    - {name: type changed, after: {type: example.com/token}}
    - {name: type left out, before: {type: example.com/token}}
    - {name: key removed from data, before: {data: {a: b25l, b: dHdv}}, after: {data: {a: b25l}}}
    - {name: key removed from stringData, before: {stringData: {a: one, b: two}}, after: {stringData: {a: one}}}
    - {name: edited while immutable, both: &frozen {immutable: true}, before: {data: {a: b25l}}, after: {data: {a: dHdv}}}
    - {name: text edited while immutable, both: *frozen, before: {stringData: {a: one}}, after: {stringData: {a: two}}}
    - {name: decoded while immutable, both: *frozen, before: {data: {a: b25l}}, after: {stringData: {a: one}}}
    - {name: encoded while immutable, both: *frozen, before: {stringData: {a: one}}, after: {data: {a: b25l}}}
    - {name: made mutable, before: *frozen}
    - {name: made immutable, after: *frozen}

- given:
    - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: elastic}, provisioner: kubernetes.io/no-provisioner, allowVolumeExpansion: true}
    - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: rigid}, provisioner: kubernetes.io/no-provisioner}
  manifest:
    apiVersion: v1
    kind: PersistentVolumeClaim
    spec: {accessModes: [ReadWriteOnce], storageClassName: elastic, resources: {requests: {storage: 2Gi}}}
  edits:
    - {name: grown, at: spec, after: &grown {resources: {requests: {storage: 3Gi}}}}
    - {name: grown in a class that cannot, at: spec, both: {storageClassName: rigid}, after: *grown}
    - {name: grown with no class, at: spec, both: {storageClassName: ""}, after: *grown}
    - {name: shrunk, at: spec.resources.requests, after: {storage: 1Gi}}
    - {name: shrunk by its unit, at: spec.resources.requests, after: {storage: 2G}}
    - {name: equal size, at: spec.resources.requests, after: {storage: 2048Mi}}
    - {name: limit added, at: spec.resources, after: {limits: {storage: 5Gi}}}
    - {name: class changed, at: spec, after: {storageClassName: rigid}}
    - {name: class cleared, at: spec, after: {storageClassName: null}}
    - {name: class set late, at: spec, before: {storageClassName: null}}
    - {name: class set after an empty one, at: spec, before: {storageClassName: ""}}
    - {name: class annotation added, at: metadata, after: {annotations: {volume.beta.kubernetes.io/storage-class: rigid}}}
    - {name: access mode changed, at: spec, after: {accessModes: [ReadWriteMany]}}
    - {name: volume mode written out, at: spec, after: {volumeMode: Filesystem}}
    - {name: volume mode changed, at: spec, after: {volumeMode: Block}}
    - {name: volume changed, at: spec, before: {volumeName: NAME-a}, after: {volumeName: NAME-b}}
    - {name: volume left out, at: spec, before: {volumeName: NAME-a}}
    - {name: pinned to the volume that it is bound to, at: spec, after: {volumeName: NAME-volume}}
    - {name: selector added, at: spec, after: {selector: {matchLabels: {disk: ssd}}}}
    - {name: source added, at: spec, after: {dataSource: &source {kind: PersistentVolumeClaim, name: seed}}}
    - {name: source in both fields, at: spec, both: {dataSource: *source}, after: {dataSourceRef: *source}}
    - {name: attributes set, at: spec, after: {volumeAttributesClassName: gold}}
    - {name: attributes changed, at: spec, before: {volumeAttributesClassName: gold}, after: {volumeAttributesClassName: silver}}
    - {name: attributes removed, at: spec, before: {volumeAttributesClassName: gold}}
    - {name: labelled, at: metadata, after: {labels: {team: blue}}}

- manifest:
    apiVersion: v1
    kind: PersistentVolume
    spec:
      capacity: {storage: "1000"}
      accessModes: [ReadWriteOnce, ReadOnlyMany]
      storageClassName: spare
      volumeMode: Filesystem
      volumeAttributesClassName: gold
      persistentVolumeReclaimPolicy: Retain
      mountOptions: [ro]
      csi: {driver: disk.example.com, volumeHandle: a, fsType: ext4, controllerExpandSecretRef: {name: s, namespace: a}}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
  edits:
    - {name: volume mode changed, at: spec, after: {volumeMode: Block}}
    - {name: reclaim policy changed, at: spec, after: {persistentVolumeReclaimPolicy: Delete}}

- manifest:
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    provisioner: disk.example.com
    parameters: {type: ssd}
    reclaimPolicy: Delete
    volumeBindingMode: Immediate
    allowVolumeExpansion: false
    mountOptions: [ro]
    allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
  edits:
    - {name: reclaim policy changed, after: {reclaimPolicy: Retain}}
    - {name: binding mode changed, after: {volumeBindingMode: WaitForFirstConsumer}}
