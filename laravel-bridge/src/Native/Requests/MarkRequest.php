<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Marked> */
final readonly class MarkRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public MarkOrder $order,
    ) {}

    public function name(): string
    {
        return 'mark';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\Marked
    {
        return Answers\Marked::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'order' => $this->order,
        ];
    }
}
