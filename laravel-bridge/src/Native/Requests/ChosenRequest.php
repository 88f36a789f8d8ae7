<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Chosen> */
final readonly class ChosenRequest extends Request
{
    public function __construct(
    ) {}

    public function name(): string
    {
        return 'chosen';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\Chosen
    {
        return Answers\Chosen::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
        ];
    }
}
