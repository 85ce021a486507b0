# What is not allowed here is refused, in both directions. The servers may be anywhere, so they are
# named by their usual ports; add their addresses in your overlay.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: every-role
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, activity, seckill, worker, order]}]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {flashsale/monitoring: "true"}}
      ports: [{port: 9100}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 4318}] # DNS and traces
    - to:
        - podSelector: {matchExpressions: [{key: role, operator: In, values: [activity, seckill, order]}]}
      ports: [{port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-gateway
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {flashsale/shoppers: "true"}}
      ports: [{port: 8080}]
    - from:
        - namespaceSelector: {matchLabels: {flashsale/admins: "true"}}
      ports: [{port: 8081}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-activity
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [activity]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, seckill, worker]}]}
      ports: [{port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-seckill
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [seckill]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, activity]}]}
      ports: [{port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-order
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [order]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, activity, seckill, worker]}]}
      ports: [{port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-mysql
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [activity, order]}]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 3306}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-redis
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [seckill, worker]}]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 6379}, {port: 26379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-rabbitmq
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [seckill, worker, order]}]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5671}, {port: 5672}]
---
# The login's public keys, the challenge service and webhook receivers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-https
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, order]}]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
