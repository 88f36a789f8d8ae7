# promtool test rules deploy/prometheus/rules.test.yml
rule_files:
  - rules.yml

tests:
  - name: QueenNoWorkers fires only where jobs wait and nobody works, until a worker comes
    interval: 1m
    input_series:
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="deserted"}', values: 3x30 }
      - { series: 'queen_queue_workers{connection="redis", queue="deserted"}', values: 0x14 1x15 }
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="served"}', values: 3x30 }
      - { series: 'queen_queue_workers{connection="redis", queue="served"}', values: 2x30 }
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="empty"}', values: 0x30 }
      - { series: 'queen_queue_workers{connection="redis", queue="empty"}', values: 0x30 }
    alert_rule_test:
      - { alertname: QueenNoWorkers, eval_time: 4m, exp_alerts: [] }
      - alertname: QueenNoWorkers
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, connection: redis, queue: deserted }
            exp_annotations:
              summary: "Jobs are waiting on redis:deserted and no worker serves it."
      - { alertname: QueenNoWorkers, eval_time: 20m, exp_alerts: [] }

  - name: QueenBacklogAgeing fires on the age of a job, not on a short peak
    interval: 1m
    input_series:
      - { series: 'queen_queue_oldest_wait_seconds{connection="redis", queue="stuck"}', values: 0+60x30 }
      - { series: 'queen_queue_oldest_wait_seconds{connection="redis", queue="peak"}', values: 0x20 1000x3 0x6 }
    alert_rule_test:
      - { alertname: QueenBacklogAgeing, eval_time: 15m, exp_alerts: [] }
      - alertname: QueenBacklogAgeing
        eval_time: 24m
        exp_alerts:
          - exp_labels: { severity: critical, connection: redis, queue: stuck }
            exp_annotations:
              summary: "A job on redis:stuck has waited over 15 minutes."

  - name: QueenBacklogNotDraining fires where nothing is processed, or ever was
    interval: 1m
    input_series:
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="stuck"}', values: 5x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="stuck", job_class="Job", outcome="processed"}', values: 40x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="stuck", job_class="Job", outcome="released"}', values: 0+9x30 }
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="unworked"}', values: 5x30 }
      - { series: 'queen_queue_pending_jobs{connection="redis", queue="moving"}', values: 5000x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="moving", job_class="Job", outcome="processed"}', values: 0+9x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="moving", job_class="Rare", outcome="processed"}', values: 1x30 }
    alert_rule_test:
      - { alertname: QueenBacklogNotDraining, eval_time: 9m, exp_alerts: [] }
      - alertname: QueenBacklogNotDraining
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: stuck }
            exp_annotations:
              summary: "Jobs are waiting on redis:stuck and none is being processed."
          - exp_labels: { severity: warning, connection: redis, queue: unworked }
            exp_annotations:
              summary: "Jobs are waiting on redis:unworked and none is being processed."

  - name: QueenFailureRate fires on final failures, also where nothing succeeds
    interval: 1m
    input_series:
      - { series: 'queen_job_attempts_total{connection="redis", queue="bad", job_class="Job", outcome="failed"}', values: 0+10x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="bad", job_class="Job", outcome="processed"}', values: 0+90x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="hopeless", job_class="Job", outcome="failed"}', values: 0+1x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="hopeless", job_class="Job", outcome="processed"}', values: 0x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="good", job_class="Job", outcome="failed"}', values: 0+1x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="good", job_class="Job", outcome="retried"}', values: 0+50x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="good", job_class="Job", outcome="processed"}', values: 0+99x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="idle", job_class="Job", outcome="failed"}', values: 7x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="idle", job_class="Job", outcome="processed"}', values: 0x30 }
    alert_rule_test:
      - { alertname: QueenFailureRate, eval_time: 5m, exp_alerts: [] }
      - alertname: QueenFailureRate
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: bad }
            exp_annotations:
              summary: "Over 5% of the jobs on redis:bad are failing."
          - exp_labels: { severity: warning, connection: redis, queue: hopeless }
            exp_annotations:
              summary: "Over 5% of the jobs on redis:hopeless are failing."

  - name: QueenJobCrashes fires on a first crash, and not on old ones
    interval: 1m
    input_series:
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Hungry", outcome="crashed"}', values: 0x9 1x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Mended", outcome="crashed"}', values: 12x40 }
    alert_rule_test:
      - { alertname: QueenJobCrashes, eval_time: 9m, exp_alerts: [] }
      - alertname: QueenJobCrashes
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: default, job_class: Hungry }
            exp_annotations:
              summary: "A worker died while running Hungry. See php artisan queen:failures."
      - { alertname: QueenJobCrashes, eval_time: 30m, exp_alerts: [] }

  - name: QueenReleaseChurn fires where releases swamp the work
    interval: 1m
    input_series:
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Throttled", outcome="released"}', values: 0+60x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Throttled", outcome="processed"}', values: 0+2x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Healthy", outcome="released"}', values: 0+60x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Healthy", outcome="processed"}', values: 0+60x30 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Rare", outcome="released"}', values: 0x5 1x5 2x18 }
      - { series: 'queen_job_attempts_total{connection="redis", queue="default", job_class="Rare", outcome="processed"}', values: 0x30 }
    alert_rule_test:
      - { alertname: QueenReleaseChurn, eval_time: 10m, exp_alerts: [] }
      - alertname: QueenReleaseChurn
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: default, job_class: Throttled }
            exp_annotations:
              summary: "Throttled is mostly being released. Check its rate limit or overlap lock."

  - name: QueenDuplicateSupervisors fires on a lasting overlap, not on a deploy
    interval: 1m
    input_series:
      - { series: 'queen_shared_queue_supervisors{connection="redis", queue="doubled"}', values: 2x30 }
      - { series: 'queen_shared_queue_supervisors{connection="redis", queue="deploying"}', values: _x12 2x4 stale }
    alert_rule_test:
      - { alertname: QueenDuplicateSupervisors, eval_time: 9m, exp_alerts: [] }
      - alertname: QueenDuplicateSupervisors
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: doubled }
            exp_annotations:
              summary: "Several supervisors autoscale redis:doubled without coordinating."

  - name: QueenMonitorStale fires when workers are silent, unless there is nothing to do
    interval: 1m
    input_series:
      - { series: 'queen_monitor_last_publish_age_seconds{instance="silent"}', values: 0+60x30 }
      - { series: 'queen_monitor_last_publish_age_seconds{instance="scaled-to-zero"}', values: 0+60x30 }
      - { series: 'queen_monitor_last_publish_age_seconds{instance="healthy"}', values: 8x30 }
      - { series: 'queen_queue_depth{connection="redis", queue="default", instance="silent"}', values: 4x30 }
      - { series: 'queen_queue_depth{connection="redis", queue="default", instance="scaled-to-zero"}', values: 0x30 }
      - { series: 'queen_queue_depth{connection="redis", queue="default", instance="healthy"}', values: 4x30 }
    alert_rule_test:
      - { alertname: QueenMonitorStale, eval_time: 8m, exp_alerts: [] }
      - alertname: QueenMonitorStale
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: silent }
            exp_annotations:
              summary: "There are jobs, but no worker has published for 5 minutes. Run php artisan queen:doctor on a worker host."

  - name: QueenMonitorDown fires when our scrape fails
    interval: 1m
    input_series:
      - { series: 'up{job="queen-monitor", instance="app"}', values: 1x9 0x20 }
      - { series: 'up{job="node", instance="app"}', values: 0x30 }
    alert_rule_test:
      - { alertname: QueenMonitorDown, eval_time: 12m, exp_alerts: [] }
      - alertname: QueenMonitorDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical, job: queen-monitor, instance: app }
            exp_annotations:
              summary: "app cannot be scraped, so no other queue alert can fire."

  - name: QueenProbeFailing fires for the queue that cannot be measured
    interval: 1m
    input_series:
      - { series: 'queen_monitor_probe_up{connection="redis", queue="broken"}', values: 0x30 }
      - { series: 'queen_monitor_probe_up{connection="redis", queue="sound"}', values: 1x30 }
    alert_rule_test:
      - { alertname: QueenProbeFailing, eval_time: 4m, exp_alerts: [] }
      - alertname: QueenProbeFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, connection: redis, queue: broken }
            exp_annotations:
              summary: "redis:broken cannot be measured. php artisan queen:queues says why."

  - name: QueenAttemptsDropped fires on new losses only
    interval: 1m
    input_series:
      - { series: 'queen_monitor_dropped_attempts_total{instance="app"}', values: 5x9 8x20 }
    alert_rule_test:
      - { alertname: QueenAttemptsDropped, eval_time: 9m, exp_alerts: [] }
      - alertname: QueenAttemptsDropped
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: app }
            exp_annotations:
              summary: "Some attempts ran and were not counted. Run php artisan queen:doctor."
