# For the Compose file. The dashboard and the alerts rely on the labels job="flashsale" and role.
global:
  # A sale may be over in seconds.
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: flashsale
    # By DNS, so that every replica is found.
    dns_sd_configs:
      - names: [gateway, activity, seckill, worker, order]
        type: A
        port: 9100
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: role
