<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Silenced> */
final readonly class SilenceRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public SilenceOrder $order,
    ) {}

    public function name(): string
    {
        return 'silence';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\Silenced
    {
        return Answers\Silenced::from(self::decode($text));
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
