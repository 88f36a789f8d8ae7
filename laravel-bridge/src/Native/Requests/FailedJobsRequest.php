<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\FailedMatches> */
final readonly class FailedJobsRequest extends Request
{
    public function __construct(
        /** @var list<FailedRow> */
        public array $rows = [],
        /** With or without its namespace. */
        public ?string $class = null,
        /** A part of the class or the message of its exception, or of one that led to it. Literal, in any case. */
        public ?string $message = null,
        public ?string $queue = null,
        public ?string $group = null,
        /** In seconds since 1970, both included. */
        public ?int $since = null,
        public ?int $until = null,
        /** @var list<int> Those that the answers for earlier rows gave. */
        public array $otherOffsets = [],
        /** @var 'class'|'likeness'|'all'|null */
        public ?string $detail = null,
    ) {}

    public function name(): string
    {
        return 'failed_jobs';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\FailedMatches
    {
        return Answers\FailedMatches::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'rows' => $this->rows,
            'class' => $this->class,
            'message' => $this->message,
            'queue' => $this->queue,
            'group' => $this->group,
            'since' => $this->since,
            'until' => $this->until,
            'other_offsets' => $this->otherOffsets,
            ...(in_array($this->detail, [null, []], true) ? [] : ['detail' => $this->detail]),
        ];
    }
}
