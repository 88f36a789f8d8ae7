<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Applications> */
final readonly class ApplicationsRequest extends Request
{
    public function __construct(
        public mixed $change = null,
    ) {}

    public function name(): string
    {
        return 'applications';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\Applications
    {
        return Answers\Applications::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'change' => $this->change,
        ];
    }
}
