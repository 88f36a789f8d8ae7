<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\JobsReport> */
final readonly class JobsRequest extends Request
{
    public function __construct(
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** One name or several with commas, each with or without its `connection:`. */
        public ?string $queue = null,
        public ?string $class = null,
        /** Adds what charts are drawn from. */
        public bool $charts = false,
    ) {}

    public function name(): string
    {
        return 'jobs';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\JobsReport
    {
        return Answers\JobsReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'queue' => $this->queue,
            'class' => $this->class,
            'charts' => $this->charts,
        ];
    }
}
