<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\LockClaims> */
final readonly class LockClaimsRequest extends Request
{
    public function __construct(
        /** @var list<string> From [`super::search`]. */
        public array $jobNames,
        /** @var list<QueuedJob> */
        public array $jobs,
    ) {}

    public function name(): string
    {
        return 'lock_claims';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\LockClaims
    {
        return Answers\LockClaims::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_names' => $this->jobNames,
            'jobs' => $this->jobs,
        ];
    }
}
