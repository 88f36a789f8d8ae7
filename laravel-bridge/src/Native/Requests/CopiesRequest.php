<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Copies> */
final readonly class CopiesRequest extends Request
{
    public function __construct(
    ) {}

    public function name(): string
    {
        return 'copies';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\Copies
    {
        return Answers\Copies::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
        ];
    }
}
