<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\QueuePlaces> */
final readonly class QueuesAmongRequest extends Request
{
    public function __construct(
        public string $typed,
        /** @var list<array{string, string}> */
        public array $queues,
    ) {}

    public function name(): string
    {
        return 'queues_among';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\QueuePlaces
    {
        return Answers\QueuePlaces::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'typed' => $this->typed,
            'queues' => $this->queues,
        ];
    }
}
