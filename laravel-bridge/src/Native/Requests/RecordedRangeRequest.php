<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Range> */
final readonly class RecordedRangeRequest extends Request
{
    public function __construct(
        public string $since,
        public string $until,
    ) {}

    public function name(): string
    {
        return 'recorded_range';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\Range
    {
        return Answers\Range::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'since' => $this->since,
            'until' => $this->until,
        ];
    }
}
