# Each alert keeps `job` and `instance`, so applications that share a Prometheus never mask each other.
groups:
  - name: queen-queues
    rules:
      - alert: QueenNoWorkers
        expr: queen_queue_pending_jobs > 0 and queen_queue_workers == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Jobs are waiting on {{ $labels.connection }}:{{ $labels.queue }} and no worker serves it."

      - alert: QueenBacklogAgeing
        expr: queen_queue_oldest_wait_seconds > 900
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "A job on {{ $labels.connection }}:{{ $labels.queue }} has waited over 15 minutes."

      # `unless`, so that a queue on which no job has ever finished matches too.
      - alert: QueenBacklogNotDraining
        expr: |
          queen_queue_pending_jobs > 0
            unless on (job, instance, connection, queue)
          rate(queen_job_attempts_total{outcome="processed"}[10m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Jobs are waiting on {{ $labels.connection }}:{{ $labels.queue }} and none is being processed."

  - name: queen-jobs
    rules:
      # A share of the jobs that ended for good. Attempts that will be tried again are on neither side.
      - alert: QueenFailureRate
        expr: |
          sum without (job_class, outcome) (rate(queen_job_attempts_total{outcome="failed"}[15m]))
            /
          sum without (job_class, outcome) (rate(queen_job_attempts_total{outcome=~"processed|failed"}[15m]))
            > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 5% of the jobs on {{ $labels.connection }}:{{ $labels.queue }} are failing."

      - alert: QueenJobCrashes
        expr: sum without (outcome) (increase(queen_job_attempts_total{outcome="crashed"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "A worker died while running {{ $labels.job_class }}. See php artisan queen:failures."

      # Five releases to each processed job, and more than one a minute.
      - alert: QueenReleaseChurn
        expr: |
          sum without (outcome) (rate(queen_job_attempts_total{outcome="released"}[15m])) > 1 / 60
            > 5 * sum without (outcome) (rate(queen_job_attempts_total{outcome="processed"}[15m]))
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_class }} is mostly being released. Check its rate limit or overlap lock."

  - name: queen-supervisors
    rules:
      - alert: QueenDuplicateSupervisors
        expr: queen_shared_queue_supervisors > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Several supervisors autoscale {{ $labels.connection }}:{{ $labels.queue }} without coordinating."

  - name: queen-monitor
    rules:
      # Workers publish every 10 seconds, also when idle. With nothing queued, a fleet scaled to zero is no fault.
      - alert: QueenMonitorStale
        expr: queen_monitor_last_publish_age_seconds > 300 and on (job, instance) queen_queue_depth > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "There are jobs, but no worker has published for 5 minutes. Run php artisan queen:doctor on a worker host."

      - alert: QueenMonitorDown
        expr: up{job="queen-monitor"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped, so no other queue alert can fire."

      - alert: QueenProbeFailing
        expr: queen_monitor_probe_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.connection }}:{{ $labels.queue }} cannot be measured. php artisan queen:queues says why."

      - alert: QueenAttemptsDropped
        expr: increase(queen_monitor_dropped_attempts_total[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Some attempts ran and were not counted. Run php artisan queen:doctor."
