apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  # Each queue has one active consumer, so more workers help only when several sales are hot.
  replicas: 2
  selector:
    matchLabels: {role: worker}
  template:
    metadata:
      labels: {role: worker}
    spec:
      containers:
        - name: flashsale
          args: [serve, worker]
          env:
            - name: FLASHSALE_REDIS_URL
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_REDIS_URL}}
            - name: FLASHSALE_AMQP_URL
              valueFrom: {secretKeyRef: {name: flashsale, key: FLASHSALE_AMQP_URL}}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {role: worker}
