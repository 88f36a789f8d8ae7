<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\AlertListing> */
final readonly class AlertsRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public int $historyLimit,
    ) {}

    public function name(): string
    {
        return 'alerts';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\AlertListing
    {
        return Answers\AlertListing::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'history_limit' => $this->historyLimit,
        ];
    }
}
