<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Judgement> */
final readonly class JudgeRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public Observation $seen,
    ) {}

    public function name(): string
    {
        return 'judge';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\Judgement
    {
        return Answers\Judgement::from(self::decode($text));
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
