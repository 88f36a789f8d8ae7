<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\WorkersReport> */
final readonly class WorkersRequest extends Request
{
    public function __construct(
    ) {}

    public function name(): string
    {
        return 'workers';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\WorkersReport
    {
        return Answers\WorkersReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
        ];
    }
}
