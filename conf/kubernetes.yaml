# ngx_shortlink on a MySQL and a Redis that you already have. Set the image and the ConfigMap's values, then:
#
#   kubectl create secret generic shortlink --from-file=admin-key --from-file=mysql-password
#   kubectl apply -f kubernetes.yaml
#
# and point an Ingress or a Gateway at the Service "shortlink". To serve the edges of kubernetes-edge.yaml, also put
# edge-keys into the secret, and take the # off SHORTLINK_EDGE_KEYS_FILE.

apiVersion: v1
kind: ConfigMap
metadata:
  name: shortlink
data:
  SHORTLINK_BASE_URL: https://s.example/
  # SHORTLINK_EDGE_KEYS_FILE: /run/secrets/shortlink/edge-keys
  SHORTLINK_MYSQL: mysql:3306 database=shortlink user=shortlink
  SHORTLINK_REDIS: redis:6379
  # Where the ingress controller's pods are.
  SHORTLINK_TRUSTED_PROXIES: 10.0.0.0/8
  SHORTLINK_WORKERS: "1"
  SHORTLINK_ZONE: 128m
---
# A StatefulSet, so that a pod which is replaced while the store is down finds its spooled clicks again.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shortlink
spec:
  serviceName: shortlink-pods
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: shortlink}
  template:
    metadata:
      labels: {app.kubernetes.io/name: shortlink}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9145"
    spec:
      automountServiceAccountToken: false
      # A Service named "shortlink" would otherwise add SHORTLINK_* variables.
      enableServiceLinks: false
      # The pause in preStop, and up to 20 s for requests under way.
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
            matchLabels: {app.kubernetes.io/name: shortlink}
      containers:
        - name: nginx
          image: registry.example/ngx-shortlink:1.0.0
          ports:
            - {name: http, containerPort: 8080}
            - {name: status, containerPort: 9145}
          envFrom:
            - configMapRef: {name: shortlink}
          env:
            - {name: SHORTLINK_ADMIN_KEY_FILE, value: /run/secrets/shortlink/admin-key}
            - {name: SHORTLINK_MYSQL_PASSWORD_FILE, value: /run/secrets/shortlink/mysql-password}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/shortlink, readOnly: true}
            - {name: spool, mountPath: /var/lib/shortlink}
            - {name: tmp, mountPath: /tmp}
          readinessProbe:
            httpGet: {path: /health, port: status}
            periodSeconds: 5
          # Not /health: a restart during an outage of the store would throw away the cache.
          livenessProbe:
            httpGet: {path: /alive, port: status}
            periodSeconds: 10
          # Goes on serving until the Service has stopped sending requests. The image's SIGQUIT follows.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "10"]
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: secrets
          secret: {secretName: shortlink, defaultMode: 288} # 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: spool
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: shortlink
spec:
  selector: {app.kubernetes.io/name: shortlink}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# One address for each pod, ready or not, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: shortlink-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: shortlink}
  ports:
    - {name: status, port: 9145, targetPort: status}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shortlink
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: shortlink}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A new pod starts with an empty cache, so give up warm ones slowly.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shortlink
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: shortlink}
