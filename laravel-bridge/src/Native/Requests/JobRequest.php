<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\JobReport> */
final readonly class JobRequest extends Request
{
    public function __construct(
        public string $jobId,
    ) {}

    public function name(): string
    {
        return 'job';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\JobReport
    {
        return Answers\JobReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
        ];
    }
}
