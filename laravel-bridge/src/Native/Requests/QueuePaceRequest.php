<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\QueuePace> */
final readonly class QueuePaceRequest extends Request
{
    public function __construct(
        public string $connection,
        public string $queue,
    ) {}

    public function name(): string
    {
        return 'queue_pace';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\QueuePace
    {
        return Answers\QueuePace::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
        ];
    }
}
