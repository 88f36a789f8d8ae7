<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\CheckResult> */
final readonly class CheckRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public Observation $seen,
    ) {}

    public function name(): string
    {
        return 'check';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\CheckResult
    {
        return Answers\CheckResult::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'seen' => $this->seen,
        ];
    }
}
