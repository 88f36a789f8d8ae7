<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

/** Every setting that a variable can give. */
final class Schema
{
    /** The seconds that a duration's default, or a number alone, counts in. For the other durations it is 1. */
    public const UNITS = [
        'history.days' => 86_400,
        'history.failure_days' => 86_400,
        'tags.retention_minutes' => 60,
        'notifications.throttle_minutes' => 60,
    ];

    /**
     * By key in config/queen-monitor.php: its variable, type and default, and the key in config/queen.php that
     * stands in when it is unset. OfficialClient fills `as_written`.
     *
     * @var array<string, array{0: string, 1: Type, 2: bool|int|string|null, 3?: string}>
     */
    public const SETTINGS = [
        'counting' => ['QUEEN_JOB_METRICS', Type::Flag, true, 'as_written.job_metrics'],
        'store' => ['QUEEN_MONITOR_STORE', Type::Store, null],
        'path' => ['QUEEN_MONITOR_PATH', Type::Text, null],
        'hostname' => ['QUEEN_MONITOR_HOSTNAME', Type::Text, null],
        'release' => ['QUEEN_MONITOR_RELEASE', Type::Release, null],
        'queue_groups' => ['QUEEN_MONITOR_QUEUE_GROUPS', Type::Patterns, null],
        'ca_file' => ['QUEEN_MONITOR_CA_FILE', Type::Text, null],
        'queen.connection' => ['QUEEN_JOB_METRICS_CONNECTION', Type::Connection, 'queen', 'job_metrics.connection'],
        'queen.namespace' => ['QUEEN_JOB_METRICS_NAMESPACE', Type::Namespace, 'queen-metrics', 'job_metrics.namespace'],
        'queen.url' => ['QUEEN_URL', Type::Hidden, null],
        'queen.urls' => ['QUEEN_URLS', Type::Hidden, null],
        'queen.token' => ['QUEEN_BEARER_TOKEN', Type::Hidden, null, 'bearer_token'],
        'queen.read_token' => [
            'QUEEN_SUPERVISOR_READ_BEARER_TOKEN',
            Type::Hidden,
            null,
            'supervisor.read_bearer_token',
        ],
        'queen.headers' => ['QUEEN_MONITOR_HEADERS', Type::Hidden, null, 'headers'],
        'redis.connection' => ['QUEEN_MONITOR_REDIS_CONNECTION', Type::Connection, 'default'],
        'database.connection' => ['QUEEN_MONITOR_DATABASE_CONNECTION', Type::Connection, null],
        'history.enabled' => ['QUEEN_MONITOR_HISTORY', Type::Flag, true],
        'history.days' => ['QUEEN_MONITOR_HISTORY_DAYS', Type::Duration, 7],
        'history.failure_days' => ['QUEEN_MONITOR_HISTORY_FAILURE_DAYS', Type::Duration, 30],
        'history.max_mb' => ['QUEEN_MONITOR_HISTORY_MAX_MB', Type::Megabytes, 1024],
        'history.sample' => ['QUEEN_MONITOR_HISTORY_SAMPLE', Type::Sampling, null],
        'sampler.enabled' => ['QUEEN_MONITOR_SAMPLER', Type::Flag, true],
        'sampler.rate' => ['QUEEN_MONITOR_SAMPLER_RATE', Type::Rate, 20],
        'tags.enabled' => ['QUEEN_TAGS', Type::Flag, true, 'as_written.tags'],
        'tags.context' => ['QUEEN_TAGS_CONTEXT', Type::ContextTags, null],
        'tags.connection' => ['QUEEN_TAGS_CONNECTION', Type::Connection, 'queen', 'tags.connection'],
        'tags.namespace' => ['QUEEN_TAGS_NAMESPACE', Type::Namespace, 'queen-metrics', 'tags.namespace'],
        'tags.retention_minutes' => ['QUEEN_TAGS_RETENTION_MINUTES', Type::Duration, 1440, 'tags.retention_minutes'],
        'failure_messages' => ['QUEEN_MONITOR_FAILURE_MESSAGES', Type::Flag, true],
        'events.logs' => ['QUEEN_MONITOR_EVENTS_LOGS', Type::Flag, true],
        'events.queries' => ['QUEEN_MONITOR_EVENTS_QUERIES', Type::Flag, true],
        'events.http' => ['QUEEN_MONITOR_EVENTS_HTTP', Type::Flag, true],
        'events.jobs' => ['QUEEN_MONITOR_EVENTS_JOBS', Type::Flag, true],
        'enforce_timeouts' => ['QUEEN_MONITOR_ENFORCE_TIMEOUTS', Type::Flag, false],
        'log_channel' => ['QUEEN_MONITOR_LOG_CHANNEL', Type::Text, null],
        'wait_threshold' => ['QUEEN_WAIT_THRESHOLD', Type::TimeLimit, 60],
        'notifications.mail' => ['QUEEN_NOTIFY_MAIL', Type::Addresses, null, 'notifications.mail'],
        'notifications.slack_webhook' => ['QUEEN_NOTIFY_SLACK_WEBHOOK', Type::Hidden, null],
        'notifications.webhook' => ['QUEEN_MONITOR_WEBHOOK', Type::Hidden, null],
        'notifications.throttle_minutes' => [
            'QUEEN_MONITOR_THROTTLE_MINUTES',
            Type::TimeLimit,
            5,
            'notifications.throttle_minutes',
        ],
        'alerts.failures' => ['QUEEN_MONITOR_ALERT_FAILURES', Type::Limit, 1],
        'alerts.poison_crashes' => ['QUEEN_MONITOR_ALERT_POISON_CRASHES', Type::Limit, 3],
        'alerts.no_workers_seconds' => ['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS', Type::TimeLimit, 60],
        'alerts.depth' => ['QUEEN_MONITOR_ALERT_DEPTH', Type::Limit, 0],
        'alerts.unreadable_seconds' => ['QUEEN_MONITOR_ALERT_UNREADABLE_SECONDS', Type::TimeLimit, 60],
        'alerts.long_running_factor' => ['QUEEN_MONITOR_ALERT_LONG_RUNNING_FACTOR', Type::Limit, 5],
        'alerts.failure_percent' => ['QUEEN_MONITOR_ALERT_FAILURE_PERCENT', Type::Percent, null],
        'alerts.slower_percent' => ['QUEEN_MONITOR_ALERT_SLOWER_PERCENT', Type::Growth, 50],
        'alerts.store' => ['QUEEN_MONITOR_ALERT_STORE', Type::Flag, true],
        'alerts.recovery' => ['QUEEN_MONITOR_ALERT_RECOVERY', Type::Flag, true],
        'metrics.enabled' => ['QUEEN_METRICS_ENABLED', Type::Flag, false, 'as_written.metrics'],
        'metrics.path' => ['QUEEN_METRICS_PATH', Type::Path, 'queen/metrics', 'metrics.path'],
        'metrics.up_path' => ['QUEEN_MONITOR_UP_PATH', Type::Path, 'queen/up'],
        'metrics.token' => ['QUEEN_METRICS_TOKEN', Type::Hidden, null, 'metrics.token'],
        'metrics.horizon_names' => ['QUEEN_MONITOR_HORIZON_NAMES', Type::Flag, false],
        'dashboard.enabled' => ['QUEEN_DASHBOARD_ENABLED', Type::Flag, true],
        'dashboard.path' => ['QUEEN_DASHBOARD_PATH', Type::Path, 'queen'],
        'dashboard.domain' => ['QUEEN_DASHBOARD_DOMAIN', Type::Domain, null, 'dashboard.domain'],
        'shutdown_grace' => ['QUEEN_SUPERVISOR_SHUTDOWN_GRACE', Type::TimeLimit, 75, 'supervisor.shutdown_grace'],
        'supervisor_status.enabled' => [
            'QUEEN_SUPERVISOR_REMOTE_STATUS',
            Type::Flag,
            false,
            'supervisor.remote_status.enabled',
        ],
        'supervisor_status.connection' => [
            'QUEEN_SUPERVISOR_REMOTE_STATUS_CONNECTION',
            Type::Connection,
            'queen',
            'supervisor.remote_status.connection',
        ],
        'supervisor_status.namespace' => [
            'QUEEN_SUPERVISOR_REMOTE_STATUS_NAMESPACE',
            Type::Namespace,
            'queen-supervisor',
            'supervisor.remote_status.namespace',
        ],
        'supervisor_status.key' => [
            'QUEEN_SUPERVISOR_REMOTE_STATUS_KEY',
            Type::Text,
            null,
            'supervisor.remote_status.key',
        ],
    ];
}
