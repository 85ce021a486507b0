# The five roles. MySQL, Redis, RabbitMQ, the Secret named flashsale and the Ingress are yours to
# provide: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flashsale

labels:
  - pairs: {app.kubernetes.io/name: flashsale}
    includeSelectors: true

resources:
  - gateway.yaml
  - activity.yaml
  - seckill.yaml
  - worker.yaml
  - order.yaml
  - network.yaml

patches:
  - path: every-role.yaml
    target: {kind: Deployment}

configMapGenerator:
  - name: settings
    literals:
      - FLASHSALE_LISTEN=:8080
      - FLASHSALE_ADMIN_LISTEN=:8081
      - FLASHSALE_RPC_LISTEN=:9000
      - FLASHSALE_OPS_LISTEN=:9100
      - FLASHSALE_ACTIVITY_ADDR=activity:9000
      - FLASHSALE_SECKILL_ADDR=seckill:9000
      - FLASHSALE_ORDER_ADDR=order:9000
      # A stopping gateway goes on serving until the load balancers have dropped it.
      - FLASHSALE_DRAIN_DELAY=10s
