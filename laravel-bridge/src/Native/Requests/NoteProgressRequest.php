<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class NoteProgressRequest extends Request
{
    public function __construct(
        public string $id,
        public int $done,
        public int $skipped,
    ) {}

    public function name(): string
    {
        return 'note_progress';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): null
    {
        return null;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'done' => $this->done,
            'skipped' => $this->skipped,
        ];
    }
}
