<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ActionListing> */
final readonly class ActionsRequest extends Request
{
    public function __construct(
        public ?string $id = null,
        public ?string $before = null,
        public int $limit = 0,
    ) {}

    public function name(): string
    {
        return 'actions';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\ActionListing
    {
        return Answers\ActionListing::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'before' => $this->before,
            'limit' => $this->limit,
        ];
    }
}
