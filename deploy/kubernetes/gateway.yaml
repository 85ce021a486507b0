apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: {role: gateway}
  template:
    metadata:
      labels: {role: gateway}
    spec:
      containers:
        - name: flashsale
          args: [serve, gateway]
          ports:
            - {name: shoppers, containerPort: 8080}
            - {name: admins, containerPort: 8081}
          env:
            - name: FLASHSALE_ADMIN_TOKEN
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_ADMIN_TOKEN}}
            - name: FLASHSALE_ADMIN_TOKEN_PREVIOUS
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_ADMIN_TOKEN_PREVIOUS, optional: true}}
            - name: FLASHSALE_ADMIN_TOKENS
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_ADMIN_TOKENS, optional: true}}
            - name: FLASHSALE_JWT_SECRET
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_JWT_SECRET, optional: true}}
            - name: FLASHSALE_JWT_SECRET_PREVIOUS
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_JWT_SECRET_PREVIOUS, optional: true}}
            - name: FLASHSALE_PAYMENT_SECRET
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_PAYMENT_SECRET, optional: true}}
            - name: FLASHSALE_PAYMENT_SECRET_PREVIOUS
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_PAYMENT_SECRET_PREVIOUS, optional: true}}
            - name: FLASHSALE_CHALLENGE_SECRET
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_CHALLENGE_SECRET, optional: true}}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {role: gateway}
  ports:
    - {name: http, port: 8080, targetPort: shoppers}
---
apiVersion: v1
kind: Service
metadata:
  name: admin
spec:
  selector: {role: gateway}
  ports:
    - {name: http, port: 8081, targetPort: admins}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {role: gateway}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900}
