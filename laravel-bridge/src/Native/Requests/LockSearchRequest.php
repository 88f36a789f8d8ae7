<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\LockSearch> */
final readonly class LockSearchRequest extends Request
{
    public function __construct(
        /** @var list<HeldLock> */
        public array $held,
    ) {}

    public function name(): string
    {
        return 'lock_search';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\LockSearch
    {
        return Answers\LockSearch::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'held' => $this->held,
        ];
    }
}
