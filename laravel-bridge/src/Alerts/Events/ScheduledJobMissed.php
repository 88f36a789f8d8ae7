<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A queued job in Laravel's schedule was due `$seconds` ago, and has not run since. */
final readonly class ScheduledJobMissed
{
    public function __construct(
        public string $class,
        /** Its cron expression and zone. */
        public string $expression,
        public int $seconds,
    ) {}
}
