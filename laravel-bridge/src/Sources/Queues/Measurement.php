<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use Throwable;

/** A queue's figures. Null is unknown. */
final readonly class Measurement
{
    public function __construct(
        public Target $target,
        public ?int $pending = null,
        public ?int $delayed = null,
        public ?int $running = null,
        public ?int $oldestWaitSeconds = null,
        public ?string $error = null,
        public ?string $cure = null,
        /** SQS hides a released job until its next attempt, just as it hides a running one. */
        public bool $countsBackoffAsRunning = false,
    ) {}

    public static function failed(Target $target, Throwable $fault): self
    {
        return $fault instanceof Unavailable
            ? new self($target, error: $fault->cause, cure: $fault->cure ?: null)
            : new self(
                $target,
                error: Unanswered::quote($fault),
                cure: "Check the connection [{$target->connection}] in config/queue.php, and that its server is up.",
            );
    }

    public function jobs(): int
    {
        return (int) $this->pending + (int) $this->delayed + (int) $this->running;
    }
}
