<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\BacklogReport> */
final readonly class DrainRequest extends Request
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** @var list<array{string, string}> Each connection and queue under which a worker takes these jobs. */
        public array $workedAs,
        public int $pending,
        public ?int $delayed,
        public ?int $running,
        public ?int $oldestWaitSeconds,
        public ?int $workers,
        /** Paused, or in maintenance mode. Null is unknown. */
        public ?bool $isHeld,
        /** @var ?list<SampledJob> Null if the driver cannot be looked into. */
        public ?array $sample,
        /** The time that `workers_needed` is for. */
        public int $withinSeconds,
        public int $nowMs,
    ) {}

    public function name(): string
    {
        return 'drain';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\BacklogReport
    {
        return Answers\BacklogReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'worked_as' => $this->workedAs,
            'pending' => $this->pending,
            'delayed' => $this->delayed,
            'running' => $this->running,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'is_held' => $this->isHeld,
            'sample' => $this->sample,
            'within_seconds' => $this->withinSeconds,
            'now_ms' => $this->nowMs,
        ];
    }
}
