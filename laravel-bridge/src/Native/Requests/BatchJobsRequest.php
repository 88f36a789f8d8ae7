<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\FoundJobs> */
final readonly class BatchJobsRequest extends Request
{
    public function __construct(
        /** @var list<string> */
        public array $batchIds,
        public ?QueuePage $page = null,
        /** @var list<FailedPayload> */
        public array $failed = [],
    ) {}

    public function name(): string
    {
        return 'batch_jobs';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\FoundJobs
    {
        return Answers\FoundJobs::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'batch_ids' => $this->batchIds,
            'page' => $this->page,
            'failed' => $this->failed,
        ];
    }
}
