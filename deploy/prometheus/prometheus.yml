rule_files:
  - rules.yml

scrape_configs:
  # The QueenMonitorDown rule selects on this name.
  - job_name: queen-monitor
    metrics_path: /queen/metrics
    scheme: https
    scrape_interval: 30s
    authorization:
      # A file that holds the value of QUEEN_METRICS_TOKEN.
      credentials_file: /etc/prometheus/queen-metrics-token
    static_configs:
      # One address for each application, such as its load balancer. Every web node answers for the whole fleet,
      # so scraping three nodes would triple each sum.
      - targets: ["app.example.com"]
