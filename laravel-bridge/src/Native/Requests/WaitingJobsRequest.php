<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\WaitingLines> */
final readonly class WaitingJobsRequest extends Request
{
    public function __construct(
        /** @var list<string> */
        public array $payloads,
    ) {}

    public function name(): string
    {
        return 'waiting_jobs';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\WaitingLines
    {
        return Answers\WaitingLines::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'payloads' => $this->payloads,
        ];
    }
}
