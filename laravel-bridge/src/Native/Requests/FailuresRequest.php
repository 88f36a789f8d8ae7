<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\FailuresReport> */
final readonly class FailuresRequest extends Request
{
    public function __construct(
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        public ?string $class = null,
        public ?string $search = null,
    ) {}

    public function name(): string
    {
        return 'failures';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\FailuresReport
    {
        return Answers\FailuresReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'class' => $this->class,
            'search' => $this->search,
        ];
    }
}
