<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs of one class keep killing their workers, and are still queued. */
final readonly class PoisonJobDetected
{
    /**
     * @param list<string> $jobIds
     * @param int $crashes Those of the worst job.
     */
    public function __construct(
        public string $class,
        public array $jobIds,
        public int $crashes,
        public string $cause,
    ) {}
}
