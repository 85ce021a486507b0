# The five roles on MySQL, Redis and RabbitMQ: docker compose up
# Your own settings go into docker-compose.override.yml. See docs/deployment.md.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # it rotates its files
  depends_on:
    secrets: {condition: service_completed_successfully}

x-role: &role
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  stop_grace_period: 40s
  healthcheck:
    test: [CMD, flashsale, health]
    interval: 5s
    timeout: 5s
    start_period: 1m
  volumes:
    - role-secrets:/secrets/roles:ro
    - server-secrets:/secrets/servers:ro
  depends_on:
    mysql: {condition: service_healthy}
    redis: {condition: service_healthy}
    rabbitmq: {condition: service_healthy}

# A role ignores the variables that it does not need.
x-settings: &settings
  FLASHSALE_OPS_LISTEN: ":9100"
  # A port each, so that a container which inherits an address is never taken for another service.
  FLASHSALE_ACTIVITY_ADDR: activity:9001
  FLASHSALE_SECKILL_ADDR: seckill:9002
  FLASHSALE_ORDER_ADDR: order:9003
  FLASHSALE_SECRET_FILE: /secrets/roles/secret
  FLASHSALE_MYSQL_DSN_FILE: /secrets/servers/mysql-dsn
  FLASHSALE_REDIS_URL_FILE: /secrets/servers/redis-url
  FLASHSALE_AMQP_URL_FILE: /secrets/servers/amqp-url

services:
  gateway:
    <<: *role
    command: [serve, gateway]
    environment:
      <<: *settings
      FLASHSALE_LISTEN: ":8080"
      FLASHSALE_ADMIN_LISTEN: ":8081"
      FLASHSALE_JWT_SECRET_FILE: /secrets/gateway/jwt-secret
      FLASHSALE_ADMIN_TOKEN_FILE: /secrets/gateway/admin-token
      FLASHSALE_PAYMENT_SECRET_FILE: /secrets/gateway/payment-secret
    # It faces the shoppers, and so does not get the servers' passwords.
    volumes:
      - role-secrets:/secrets/roles:ro
      - gateway-secrets:/secrets/gateway:ro
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8081:8081
    ulimits:
      nofile: 65536

  activity:
    <<: *role
    command: [serve, activity]
    environment:
      <<: *settings
      FLASHSALE_RPC_LISTEN: ":9001"

  seckill:
    <<: *role
    command: [serve, seckill]
    environment:
      <<: *settings
      FLASHSALE_RPC_LISTEN: ":9002"

  worker:
    <<: *role
    command: [serve, worker]
    environment: *settings

  order:
    <<: *role
    command: [serve, order]
    environment:
      <<: *settings
      FLASHSALE_RPC_LISTEN: ":9003"

  secrets:
    image: alpine:3.22.1
    command: [sh, /make-secrets]
    working_dir: /secrets
    network_mode: none
    volumes:
      - ./deploy/compose/make-secrets:/make-secrets:ro
      - role-secrets:/secrets/roles
      - gateway-secrets:/secrets/gateway
      - server-secrets:/secrets/servers
      - grafana-secrets:/secrets/grafana

  mysql:
    <<: *service
    image: mysql:8.4.6
    environment:
      MYSQL_DATABASE: flashsale
      MYSQL_USER: flashsale
      MYSQL_PASSWORD_FILE: /secrets/servers/mysql-password
      MYSQL_ROOT_PASSWORD_FILE: /secrets/servers/mysql-root-password
    command: [--max-connections=500, --innodb-buffer-pool-size=512M]
    stop_grace_period: 1m
    volumes:
      - mysql:/var/lib/mysql
      - server-secrets:/secrets/servers:ro
    healthcheck:
      # By TCP, which the server does not offer while it sets itself up.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 5s
      start_period: 3m

  redis:
    <<: *service
    image: redis:7.4.6-alpine
    # After any restart of Redis the sales are rebuilt from SQL, so it saves nothing.
    command: [redis-server, /secrets/servers/redis.conf, --save, "", --maxmemory-policy, noeviction]
    tmpfs: [/data]
    volumes:
      - server-secrets:/secrets/servers:ro
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/servers/redis-password) redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 30s

  rabbitmq:
    <<: *service
    image: rabbitmq:4.1.4-alpine
    hostname: rabbitmq # it finds its data by this name
    environment:
      RABBITMQ_CONFIG_FILE: /secrets/servers/rabbitmq.conf
    stop_grace_period: 1m
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - server-secrets:/secrets/servers:ro
    healthcheck:
      # The port opens last. rabbitmq-diagnostics would start an Erlang VM for every check.
      test: [CMD, nc, -z, 127.0.0.1, "5672"]
      interval: 5s
      start_period: 2m

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      start_period: 1m

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/flashsale.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./deploy/compose/grafana-datasources.yml:/etc/grafana/provisioning/datasources/flashsale.yml:ro
      - ./deploy/compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/flashsale.yml:ro
      - ./deploy/monitoring/dashboard.json:/dashboards/flashsale.json:ro
      - grafana-secrets:/secrets/grafana:ro
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 1m

volumes:
  mysql:
  rabbitmq:
  prometheus:
  grafana:
  role-secrets:
  gateway-secrets:
  server-secrets:
  grafana-secrets:
