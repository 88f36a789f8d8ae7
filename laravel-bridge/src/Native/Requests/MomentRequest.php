<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\MomentReport> */
final readonly class MomentRequest extends Request
{
    public function __construct(
        /** In seconds since 1970. */
        public int $at,
        public AlertConfig $alerts,
        /** @var ?array{string, string} A connection and a queue, if only that is wanted. */
        public ?array $queue = null,
        /** @var list<QueueSample> Of the queues in which a job of that time may still wait, and when the first was taken. */
        public array $samples = [],
        public int $sampledAtMs = 0,
        /** @var list<array{string, string, int}> The longest wait in each of them now, in seconds, where that is known. */
        public array $oldestWaits = [],
        /** @var list<array{string, string}> Such queues that could not be looked into. */
        public array $unsampled = [],
    ) {}

    public function name(): string
    {
        return 'moment';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\MomentReport
    {
        return Answers\MomentReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->at,
            'alerts' => $this->alerts,
            'queue' => $this->queue,
            'samples' => $this->samples,
            'sampled_at_ms' => $this->sampledAtMs,
            'oldest_waits' => $this->oldestWaits,
            'unsampled' => $this->unsampled,
        ];
    }
}
