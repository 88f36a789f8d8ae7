<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A job has run for `$seconds`: past its timeout, a rule's threshold, or far longer than its class normally does. */
final readonly class JobRunningLong
{
    public function __construct(
        public string $class,
        public string $jobId,
        public string $host,
        public int $seconds,
        public int $limit,
    ) {}
}
