# A patch with what the five Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-role
spec:
  # A gRPC client looks a name up at most every 30 s. It must know a new pod before the last old one stops.
  minReadySeconds: 40
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9100"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The drain delay, 20 s for the requests under way, and some to spare.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: flashsale}
          matchLabelKeys: [role]
      containers:
        - name: flashsale
          image: flashsale
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: FLASHSALE_SECRET
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_SECRET}}
            - name: FLASHSALE_SECRET_PREVIOUS
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_SECRET_PREVIOUS, optional: true}}
          ports:
            - {name: ops, containerPort: 9100}
          # /healthz answers during a migration and while a server is away, when a restart would not help.
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 3
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
