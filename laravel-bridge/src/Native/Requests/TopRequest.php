<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\TopReport> */
final readonly class TopRequest extends Request
{
    public function __construct(
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** What stands before a tag's colon, with or without its namespace. */
        public string $by = '',
        /** These two are read as the history reads them. */
        public ?string $queue = null,
        public ?string $class = null,
        public ?int $limit = null,
        /** @var list<QueueSample> Of the queues that have pending jobs and that `queue` takes. */
        public array $samples = [],
        /** @var list<string> The names of such queues that could not be looked into. */
        public array $unsampled = [],
    ) {}

    public function name(): string
    {
        return 'top';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\TopReport
    {
        return Answers\TopReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'by' => $this->by,
            'queue' => $this->queue,
            'class' => $this->class,
            'limit' => $this->limit,
            'samples' => $this->samples,
            'unsampled' => $this->unsampled,
        ];
    }
}
