<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\KeptState> */
final readonly class SettleRequest extends Request
{
    public function __construct(
        public KnownState $known,
        /** @var list<Answers\Receipt> */
        public array $receipts,
    ) {}

    public function name(): string
    {
        return 'settle';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\KeptState
    {
        return Answers\KeptState::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'receipts' => $this->receipts,
        ];
    }
}
