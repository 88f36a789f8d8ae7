<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\SavedSelection> */
final readonly class SaveSelectionRequest extends Request
{
    public function __construct(
    ) {}

    public function name(): string
    {
        return 'save_selection';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\SavedSelection
    {
        return Answers\SavedSelection::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
        ];
    }
}
