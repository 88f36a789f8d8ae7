<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\WatchedQueues> */
final readonly class WatchedQueuesRequest extends Request
{
    public function __construct(
        public KnownState $known,
    ) {}

    public function name(): string
    {
        return 'watched_queues';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\WatchedQueues
    {
        return Answers\WatchedQueues::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
        ];
    }
}
