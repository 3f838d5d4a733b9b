# Edges in a cluster of their own, for a centre that runs kubernetes.yaml. Set the image and the ConfigMap's values, then:
#
#   kubectl create secret generic shortlink-edge --from-file=edge-key
#   kubectl apply -f kubernetes-edge.yaml
#
# and point an Ingress or a Gateway at the Service "shortlink-edge". The key is one of the centre's edge-keys.
# After scaling down, remove the pods that are gone with `shortlinkctl nodes delete`, or v1/sync waits for them.

apiVersion: v1
kind: ConfigMap
metadata:
  name: shortlink-edge
data:
  SHORTLINK_ORIGIN: https://centre.example/edge/
  # Where the ingress controller's pods are.
  SHORTLINK_TRUSTED_PROXIES: 10.0.0.0/8
  SHORTLINK_WORKERS: "1"
---
# A StatefulSet, so that a pod which is replaced keeps its id, its copy of the links and its spooled clicks.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shortlink-edge
spec:
  serviceName: shortlink-edge
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: shortlink-edge}
  template:
    metadata:
      labels: {app.kubernetes.io/name: shortlink-edge}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9145"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: shortlink-edge}
      containers:
        - name: nginx
          image: registry.example/ngx-shortlink:1.0.0
          ports:
            - {name: http, containerPort: 8080}
            - {name: status, containerPort: 9145}
          envFrom:
            - configMapRef: {name: shortlink-edge}
          env:
            - {name: SHORTLINK_ORIGIN_KEY_FILE, value: /run/secrets/shortlink/edge-key}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/shortlink, readOnly: true}
            - {name: state, mountPath: /var/lib/shortlink}
            - {name: tmp, mountPath: /tmp}
          readinessProbe:
            httpGet: {path: /health, port: status}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /alive, port: status}
            periodSeconds: 10
          lifecycle:
            preStop:
              exec:
                command: [sleep, "10"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: secrets
          secret: {secretName: shortlink-edge, defaultMode: 288} # 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 4Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: shortlink-edge
spec:
  selector: {app.kubernetes.io/name: shortlink-edge}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shortlink-edge
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: shortlink-edge}
