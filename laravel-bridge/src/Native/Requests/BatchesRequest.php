<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\BatchLines> */
final readonly class BatchesRequest extends Request
{
    public function __construct(
        /** @var list<BatchRow> Every batch that is watched: the sightings of one that is left out are forgotten. */
        public array $rows,
        /** @var list<BatchRow> */
        public array $others,
        public string $defaultConnection,
        /** @var list<array{string, string}> Each connection, and its default queue. */
        public array $defaultQueues,
    ) {}

    public function name(): string
    {
        return 'batches';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\BatchLines
    {
        return Answers\BatchLines::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'rows' => $this->rows,
            'others' => $this->others,
            'default_connection' => $this->defaultConnection,
            'default_queues' => $this->defaultQueues,
        ];
    }
}
