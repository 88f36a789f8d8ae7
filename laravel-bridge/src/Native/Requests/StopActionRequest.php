<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ActionRecorded> */
final readonly class StopActionRequest extends Request
{
    public function __construct(
        public string $id,
        public string $by,
    ) {}

    public function name(): string
    {
        return 'stop_action';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\ActionRecorded
    {
        return Answers\ActionRecorded::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'by' => $this->by,
        ];
    }
}
