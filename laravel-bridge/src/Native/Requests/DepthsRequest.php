<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\DepthReport> */
final readonly class DepthsRequest extends Request
{
    public function __construct(
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** @var ?array{string, string} A connection and a queue. Without them, all queues are added up. */
        public ?array $queue = null,
        /** Of the jobs that wait there now: 0 if none does, and Null if that is unknown. */
        public ?int $oldestWaitSeconds = null,
    ) {}

    public function name(): string
    {
        return 'depths';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\DepthReport
    {
        return Answers\DepthReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'queue' => $this->queue,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
        ];
    }
}
