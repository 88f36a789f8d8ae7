<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Servers\Target;

/** Which queues have been worked, and how many living workers serve each. */
final readonly class WorkerCounts
{
    /**
     * @param list<Target> $worked Lately, as their workers named them.
     * @param list<Target> $workedLongAgo
     * @param array<string, int> $living By `Target::queueKey()`.
     * @param bool $isComplete Whether a queue that is not among them has no worker.
     */
    public function __construct(
        public array $worked,
        public array $workedLongAgo = [],
        private array $living = [],
        public bool $isComplete = false,
    ) {}

    /** @param list<Target> $names Those of one queue. */
    public function of(array $names): ?int
    {
        $workers = array_sum(array_map($this->under(...), $names));

        return $workers > 0 || $this->isComplete ? $workers : null;
    }

    public function under(Target $name): int
    {
        return $this->living[$name->queueKey()] ?? 0;
    }
}
