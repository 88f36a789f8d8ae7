<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ReplayReport> */
final readonly class ReplayRequest extends Request
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** What no job should have waited longer than. */
        public float $waitSeconds,
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** Of the jobs that wait there now. */
        public ?int $oldestWaitSeconds = null,
    ) {}

    public function name(): string
    {
        return 'replay';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\ReplayReport
    {
        return Answers\ReplayReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'wait_seconds' => $this->waitSeconds,
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
        ];
    }
}
