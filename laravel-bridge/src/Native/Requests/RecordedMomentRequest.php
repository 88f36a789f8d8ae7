<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\RecordedMoment> */
final readonly class RecordedMomentRequest extends Request
{
    public function __construct(
        public string $at,
    ) {}

    public function name(): string
    {
        return 'recorded_moment';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\RecordedMoment
    {
        return Answers\RecordedMoment::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->at,
        ];
    }
}
