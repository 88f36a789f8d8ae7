<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A class is slower, or fails more, than under the last earlier release that ran it. */
final readonly class ReleaseRegressed
{
    public function __construct(
        public string $class,
        public string $release,
        public string $earlierRelease,
        /** `runtime`, a median in milliseconds, or a percentage of attempts: `failures` if they came with the release, and `later_failures` if they began after it had run well. */
        public string $measure,
        public float $before,
        public float $after,
    ) {}
}
