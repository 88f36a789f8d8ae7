<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\RunningJobs> */
final readonly class RunningJobsRequest extends Request
{
    public function __construct(
        public JobFilter $filter,
        public ?string $queue = null,
        /** @var list<array{string, string}> */
        public array $queues = [],
    ) {}

    public function name(): string
    {
        return 'running_jobs';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\RunningJobs
    {
        return Answers\RunningJobs::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'filter' => $this->filter,
            'queue' => $this->queue,
            'queues' => $this->queues,
        ];
    }
}
