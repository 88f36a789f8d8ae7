<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A class is slower, or fails more, than under the release before. */
final readonly class ReleaseRegressed
{
    /** @param string $measure `runtime`, a median in milliseconds, or `failures`, a percentage of attempts. */
    public function __construct(
        public string $class,
        public string $release,
        public string $earlierRelease,
        public string $measure,
        public float $before,
        public float $after,
    ) {}
}
