<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A class is slower, or fails more, than under the release before. */
final readonly class ReleaseRegressed
{
    public function __construct(
        public string $class,
        public string $release,
        public string $earlierRelease,
        /** `runtime`, a median in milliseconds, or `failures`, a percentage of attempts. */
        public string $measure,
        public float $before,
        public float $after,
    ) {}
}
